#pragma once

#include <memory>
#include <optional>

#include "collectors/sources/gclog/locate/log_slot.h"
#include "collectors/sources/gclog/tail/followed_log.h"
#include "collectors/sources/io/backoff.h"

namespace jvmpulse {

// The GC logs of one target: those that --gc-log gives it, or else those that its process turns out to write.
class GcLogSource {
 public:
  // A log that no visible process writes has no `process`.
  GcLogSource(std::shared_ptr<const Process> process, std::shared_ptr<LogSlot> given)
      : process_(std::move(process)), given_(std::move(given)) {}

  Result<GcLogBatch> read();

 private:
  void take_given(const TargetLogs& logs);
  void search();

  std::shared_ptr<const Process> process_;
  std::shared_ptr<LogSlot> given_;
  Backoff search_;
  std::optional<FollowedLog> pauses_;
  std::optional<FollowedLog> trace_;
  std::optional<Problem> given_problem_;
  Problem own_problem_;
  bool may_have_trace_ = true;
};

}  // namespace jvmpulse
