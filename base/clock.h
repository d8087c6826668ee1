#pragma once

#include <chrono>
#include <functional>

namespace jvmpulse {

// The time since a fixed origin, on a clock that never jumps.
using MonotonicClock = std::function<std::chrono::nanoseconds()>;

inline std::chrono::nanoseconds steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace jvmpulse
