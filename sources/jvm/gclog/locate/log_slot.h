#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "sources/jvm/gclog/locate/located_log.h"

namespace jvmpulse {

// What is known of one target's logs across threads. Discovery puts here those that --gc-log gives it.
class LogSlot {
 public:
  void put(TargetLogs logs) {
    const std::lock_guard lock(mutex_);
    logs_ = std::move(logs);
  }

  // Empty if nothing was put since the last call.
  std::optional<TargetLogs> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(logs_, std::nullopt);
  }

  // The target's log has just told of pauses, so its counters need not tell them singly.
  std::atomic<bool> gives_pauses = false;

 private:
  std::mutex mutex_;
  std::optional<TargetLogs> logs_;
};

}  // namespace jvmpulse
