#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include "collectors/sources/gclog/locate/located_log.h"

namespace jvmpulse {

// Hands the logs that --gc-log gives one target from discovery to that target's source, across threads.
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

 private:
  std::mutex mutex_;
  std::optional<TargetLogs> logs_;
};

}  // namespace jvmpulse
