#pragma once

#include <chrono>
#include <optional>
#include <utility>

namespace jvmpulse {

// Spaces out the reads of something that seldom changes. While readings come on every beat, it is due after
// `period`. While they are far apart, as those of a resting target are, it is due at about every third.
class Recheck {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kFarApart = std::chrono::seconds(2);
  static constexpr Time kLongestWait = std::chrono::seconds(14);

  explicit Recheck(Time period = {}) : period_(period) {}

  // Ask at each reading.
  bool due(Time now) {
    const Time wait = now - std::exchange(asked_at_, now) > kFarApart ? kLongestWait : period_;
    if (checked_at_ && now - *checked_at_ < wait) return false;
    checked_at_ = now;
    return true;
  }

 private:
  Time period_;
  Time asked_at_{};
  std::optional<Time> checked_at_;
};

}  // namespace jvmpulse
