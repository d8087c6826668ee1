#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>

#include "sources/jvm/gclog/locate/located_log.h"
#include "sources/jvm/gclog/locate/open_descriptor.h"
#include "sources/jvm/gclog/tail/bookmarks.h"

namespace jvmpulse {

// The bytes of a log as one stream, each byte once: first the rotated files that are still there, then what
// is written, through renames, truncation in place, deletion and restarts. It holds one file open and drains
// it before it moves on.
class LogFollower {
 public:
  static constexpr std::uint64_t kMaxBacklogBytes = std::uint64_t{256} << 20;
  // An output is mostly the application's text, which must not keep the first figures waiting.
  static constexpr std::uint64_t kMaxOutputBacklogBytes = std::uint64_t{16} << 20;

  struct Piece {
    std::string_view bytes;
    std::size_t scanned = 0;          // the work done, which counts the NULs of holes
    std::uint64_t skipped_bytes = 0;  // left out before `bytes`
    bool after_break = false;         // the file was truncated or removed: an unknown amount may be missing
    bool at_end = false;              // there is nothing more for now
  };

  explicit LogFollower(LocatedLog log, std::uint64_t max_backlog_bytes = kMaxBacklogBytes);

  // One bounded step. Call it until a piece is `at_end`, or the budget is spent.
  Result<Piece> next(std::span<char> buffer);

  // Goes on with another log once this one is drained. A file of it that was begun before this one ended
  // may hold the same pauses, so only what is added to that is read.
  void turn_to(LocatedLog log);

  // What is written and not yet read. It lists the folder: call it only when stopping short of the end.
  std::uint64_t bytes_behind();
  // Whether all that was there at the start has been read.
  bool caught_up() const { return tail_ && backlog_left_ == 0; }
  // Whether an output is read from the start of the file that was made for this JVM.
  bool began_with_jvm() const { return began_with_jvm_; }
  std::string path() const;
  const LocatedLog& log() const { return log_; }
  std::optional<FileId> open_file() const { return tail_ ? std::optional(current_.id) : std::nullopt; }

 private:
  Result<Piece> start(std::span<char> buffer);
  Result<Piece> start_output();
  Piece turn();
  std::optional<Problem> open_first();
  std::optional<Problem> open_held_file(int descriptor);
  std::optional<Problem> open_backlog();
  void pass_over_unplanned(const std::vector<LogMember>& members);
  Result<Piece> skip_old_backlog(std::span<char> buffer);
  Result<Piece> at_end_of_file();
  Result<Piece> after_truncation();
  bool may_have_successor() const;
  void plan_successors();
  bool is_still_written();
  void keep_to_open_file(const std::vector<LogMember>& members);
  std::deque<LogMember> unread_after_current(const std::vector<LogMember>& members) const;
  std::optional<Problem> open_planned();
  void leave_current();
  std::uint64_t max_backlog() const;
  bool refresh_current();

  LocatedLog log_;
  std::optional<LocatedLog> next_log_;
  std::optional<FileTime> former_log_ended_;
  std::uint64_t max_backlog_bytes_;
  Bookmarks bookmarks_;
  std::optional<LogTail> tail_;
  LogMember current_;
  std::deque<LogMember> plan_;  // the files after the current one
  OpenDescriptor descriptor_;
  bool is_displaced_ = false;  // the JVM writes the current file under a name that another process gave it
  bool break_before_plan_ = false;
  bool began_with_jvm_ = false;
  std::uint64_t backlog_left_ = 0;
  std::uint64_t skipped_ = 0;  // not yet reported
};

}  // namespace jvmpulse
