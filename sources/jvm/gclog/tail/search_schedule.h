#pragma once

#include <algorithm>
#include <chrono>

namespace jvmpulse {

// Spaces out the search for a log by the clock, so that a long sample interval does not stretch it. It is due
// at every tick at first, and then waits a quarter of the time that has passed, up to a limit.
class SearchSchedule {
 public:
  static constexpr std::chrono::nanoseconds kLongestWait = std::chrono::seconds(45);

  explicit SearchSchedule(std::chrono::nanoseconds now) : begun_(now), next_(now) {}

  bool due(std::chrono::nanoseconds now) {
    if (now < next_) return false;
    next_ = now + std::min((now - begun_) / 4, kLongestWait);
    return true;
  }

 private:
  std::chrono::nanoseconds begun_;
  std::chrono::nanoseconds next_;
};

}  // namespace jvmpulse
