#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace jvmpulse {

// Spaces out a search that costs more than a tick should. It is due at every tick at first, while a JVM may
// be starting; later it waits a quarter of the time that has passed, up to a limit.
class Backoff {
 public:
  static constexpr std::chrono::nanoseconds kLongestWait = std::chrono::seconds(45);

  // The search begins at `begun`, or else when it is first asked for.
  Backoff() = default;
  explicit Backoff(std::chrono::nanoseconds begun) : begun_(begun), next_(begun) {}

  // Ask for as long as the search has found nothing.
  bool due(std::chrono::nanoseconds now) {
    if (!begun_) *this = Backoff(now);
    if (now < next_) return false;
    next_ = now + std::min((now - *begun_) / 4, kLongestWait);
    return true;
  }

 private:
  std::optional<std::chrono::nanoseconds> begun_;
  std::chrono::nanoseconds next_{};
};

}  // namespace jvmpulse
