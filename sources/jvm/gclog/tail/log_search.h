#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/backoff.h"
#include "sources/jvm/gclog/locate/own_logs.h"
#include "sources/jvm/gclog/tail/followed_log.h"

namespace jvmpulse {

// Decides when to look for the logs of a process, which costs far more than a tick should. Call once a tick.
class LogSearch {
 public:
  explicit LogSearch(const std::shared_ptr<const Process>& process);

  // While a log is lacking. Empty if it is too soon to look again.
  std::optional<TargetLogs> for_missing();
  // The file that the JVM writes now, if `silent` has given no pause of late and the JVM has left it.
  std::optional<LocatedLog> for_successor(const FollowedLog& silent);
  void note_pauses();

  // What gives the JVM a log with all detail; empty while its release is unknown.
  const std::string& advice();

 private:
  std::shared_ptr<const Process> process_;
  OwnLogFinder finder_;
  Backoff missing_;
  Backoff silence_;
  std::chrono::nanoseconds last_news_;  // of a pause, or from a search
  std::string advice_;
  bool has_sought_advice_ = false;
};

}  // namespace jvmpulse
