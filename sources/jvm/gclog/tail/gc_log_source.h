#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "sources/jvm/gclog/locate/log_slot.h"
#include "sources/jvm/gclog/tail/followed_log.h"
#include "sources/jvm/gclog/tail/log_search.h"

namespace jvmpulse {

// The GC logs of one target: those that --gc-log gives it, or else those that its process turns out to write.
// When the JVM goes on to another file, so does this.
class GcLogSource {
 public:
  // A log that no visible process writes has no `process`.
  GcLogSource(std::shared_ptr<const Process> process, std::shared_ptr<LogSlot> given)
      : process_(std::move(process)), given_(std::move(given)) {}

  Result<GcLogBatch> read();
  // Reads on, lest the log be rotated away, and keeps that for the next read. Whether it tells of trouble.
  bool probe();

 private:
  Result<GcLogBatch> read_news();
  void take_given(const TargetLogs& logs);
  void search(LogSearch& search);
  Result<GcLogBatch> read_logs();
  Problem explain_absence();

  std::shared_ptr<const Process> process_;
  std::shared_ptr<LogSlot> given_;
  std::optional<LogSearch> search_;  // made by the first read, since making it reads files
  std::optional<FollowedLog> pauses_;
  std::optional<FollowedLog> trace_;
  std::optional<LogFiles> given_files_;
  std::optional<Problem> given_problem_;
  Problem own_problem_;
  std::optional<GcLogBatch> probed_;
  bool was_readable_ = false;
  int ticks_without_log_ = 0;
  bool may_have_trace_ = true;
  bool is_silent_ = false;
  bool was_caught_up_ = false;
};

}  // namespace jvmpulse
