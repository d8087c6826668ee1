#pragma once

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace jvmpulse {

// Tells other sources which threads the kernel has run, so that they can leave the rest alone.
class RanThreads {
 public:
  // Empty if any thread may have run.
  using Tids = std::optional<std::vector<int>>;

  // With each reading of the threads.
  void note(Tids since_last_reading, std::vector<int> fallen_still = {}) {
    const std::scoped_lock lock(mutex_);
    fallen_still_ = std::move(fallen_still);
    tids_ = std::exchange(is_untaken_, true) ? std::nullopt : std::move(since_last_reading);
  }

  // Those that have run since the last call.
  Tids take() {
    const std::scoped_lock lock(mutex_);
    is_untaken_ = false;
    return std::exchange(tids_, std::nullopt);
  }

  // Those that the last reading found still, and the one before running. A thread that gets stuck is among
  // them.
  std::vector<int> take_fallen_still() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(fallen_still_, {});
  }

 private:
  std::mutex mutex_;
  Tids tids_;
  bool is_untaken_ = false;
  std::vector<int> fallen_still_;
};

}  // namespace jvmpulse
