#pragma once

#include <chrono>

namespace jvmpulse {

// Wall and CPU time alike. A moment is the time since any fixed origin of a monotonic clock.
using Nanos = std::chrono::nanoseconds;

constexpr double to_seconds(Nanos time) { return std::chrono::duration<double>(time).count(); }

constexpr double ratio_of(Nanos part, Nanos whole) {
  return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

}  // namespace jvmpulse
