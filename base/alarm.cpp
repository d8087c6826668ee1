#include "base/alarm.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace jvmpulse {
namespace {

// To the kernel, no delay means never.
void set_timer(const Descriptor& timer, std::chrono::nanoseconds delay) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(delay);
  const itimerspec time{.it_value = {.tv_sec = seconds.count(), .tv_nsec = (delay - seconds).count()}};
  ::timerfd_settime(timer.number(), 0, &time, nullptr);
}

}  // namespace

Alarm::Alarm() : timer_(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) {
  if (!timer_) throw std::system_error(errno, std::generic_category(), "cannot make a timer");
}

void Alarm::ring_in(std::chrono::nanoseconds delay) const {
  set_timer(timer_, std::max(delay, std::chrono::nanoseconds(1)));
}

void Alarm::cancel() const { set_timer(timer_, {}); }

void Alarm::wait() const {
  std::uint64_t rings = 0;
  [[maybe_unused]] const auto bytes = ::read(timer_.number(), &rings, sizeof rings);
}

}  // namespace jvmpulse
