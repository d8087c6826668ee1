#pragma once

#include <chrono>
#include <ctime>
#include <functional>

namespace jvmpulse {

// The time since a fixed origin, on a clock that never jumps.
using MonotonicClock = std::function<std::chrono::nanoseconds()>;

inline std::chrono::nanoseconds steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

// Since the Unix epoch. It may jump.
inline std::chrono::nanoseconds wall_now() { return std::chrono::system_clock::now().time_since_epoch(); }

inline std::chrono::nanoseconds own_thread_cpu() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace jvmpulse
