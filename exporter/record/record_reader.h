#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "exporter/record/recorded_history.h"
#include "model/finding.h"
#include "model/target_exit.h"
#include "model/target_identity.h"

// The read side of the record. Times are seconds since the Unix epoch. An id is 12 hexadecimal digits, and
// never changes.
namespace jvmpulse {

enum class AttachmentKind : std::uint8_t {
  kStacks,   // as /api/v1/threads gives it, but each thread has its pool's name
  kProfile,  // as /api/v1/profile gives it
  kMemory,   // as /api/v1/memory gives it
};
inline constexpr std::size_t kAttachmentKindCount = 3;

// "stacks", "profile" or "memory".
std::string_view name_of(AttachmentKind kind);

// RecordReader::attachment() gives its JSON.
struct Attachment {
  std::string id;
  std::string life;
  AttachmentKind kind = AttachmentKind::kStacks;
  double taken = 0;
};

struct RecordedExit {
  double time = 0;  // when it was noticed
  ExitReason reason = ExitReason::kUnknown;
  std::string evidence;
  bool was_seen = true;  // else it ended while jvmpulse was down, between the life's `last_seen` and `time`
  std::vector<Attachment> attachments;  // the last of each kind
};

// One process from its start to its end, or one GC log that has no process.
struct RecordedLife {
  std::string id;
  std::string target;  // its last name
  std::optional<int> pid;
  TargetLabels labels;
  std::string vm;  // these three are empty if unknown
  std::string version;
  std::string gc;
  std::optional<double> started;
  double first_seen = 0;
  double last_seen = 0;
  bool is_over = false;  // without an exit, it was no longer watched
  std::optional<RecordedExit> exit;
};

enum class IncidentEnd : std::uint8_t {
  kCleared,
  kExit,       // the JVM ended while it held
  kUnwatched,  // it held when the JVM was last seen
};

// "cleared", "exit" or "unwatched".
std::string_view name_of(IncidentEnd end);

// One finding, from its opening to its end.
struct Incident {
  std::string id;
  std::string life;
  std::string target;
  std::string finding;
  std::string title;
  Severity severity = Severity::kWarning;  // the worst that it had
  std::string subject;                     // the last that it had
  std::string first_evidence;              // as it opened
  std::string evidence;                    // as it last read at its worst severity
  std::string remedy;                      // once the JVM has ended, in terms that name no process
  double opened = 0;
  double last_seen = 0;          // when it was last known to hold
  std::optional<double> closed;  // empty while it is open
  IncidentEnd end = IncidentEnd::kCleared;
  int episodes = 1;  // a finding that keeps coming back goes on as one incident
  // Oldest first: of each kind, the one that was taken nearest to its opening, and the last while it held.
  std::vector<Attachment> attachments;
};

// All of its conditions must hold. An empty text sets none.
struct RecordQuery {
  std::string target;  // a whole name
  std::string life;
  std::string incident;  // for incidents() alone
  // What overlaps this time. An open incident, and a life that is not over, last to any time.
  double since = 0;
  double until = std::numeric_limits<double>::max();
  std::size_t limit = 10'000;  // the newest
};

// A time of which nothing is recorded, because no server wrote the record. After a SIGKILL it may begin a few
// minutes before that, with the last write.
struct RecordGap {
  double since = 0;
  double until = 0;
};

struct RecordExtent {
  std::optional<double> oldest;  // empty if the record is
  std::optional<double> newest;
  bool is_live = false;         // a server keeps it now; else what is open was open at `newest`
  std::vector<RecordGap> gaps;  // oldest first; the last 1,000
};

// Its text is a sentence for the user.
class RecordError : public std::runtime_error {
 public:
  RecordError(Reason why, const std::string& text) : std::runtime_error(text), reason(why) {}

  Reason reason;
};

// Thread-safe. It throws RecordError if the file cannot be read. But a server that reports a failed disk
// gives what is in memory.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  virtual RecordExtent extent() const = 0;
  // Newest first, by when they were last seen. Exits are part of them.
  virtual std::vector<RecordedLife> lives(const RecordQuery& query) const = 0;
  // Newest first, by when they opened.
  virtual std::vector<Incident> incidents(const RecordQuery& query) const = 0;
  // Its JSON; empty if it is not, or no longer, in the record.
  virtual std::optional<std::string> attachment(const std::string& id) const = 0;
  // Of one life, or of all the lives of one target, in about `most_steps` steps at most.
  virtual RecordedHistory history(const RecordQuery& query, std::size_t most_steps) const = 0;
};

// The file that a folder's record is in.
inline constexpr std::string_view kRecordFileName = "record.db";

// `path` is a record's folder, or its file. It writes nothing there, and needs no server. Throws RecordError,
// with kNotFound, kPermissionDenied, kRecordDamaged or kRecordTooNew among its reasons.
std::unique_ptr<RecordReader> open_record(const std::string& path);

}  // namespace jvmpulse
