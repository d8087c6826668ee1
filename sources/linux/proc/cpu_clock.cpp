#include "sources/linux/proc/cpu_clock.h"

#include <ctime>
#include <utility>

namespace jvmpulse {

std::optional<CpuClock::Reading> CpuClock::ask_kernel(const Process& process) {
  if (!process.host->own_pid_namespace) return std::nullopt;
  if (clockid_t clock{}; !id_ && ::clock_getcpuclockid(process.pid, &clock) == 0) id_ = clock;
  timespec time{};
  if (!id_ || ::clock_gettime(*id_, &time) != 0) return std::nullopt;
  return Reading{process.host->now(),
                 std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec)};
}

std::optional<CpuClock::Reading> CpuClock::read(const Process& process) {
  const std::scoped_lock lock(mutex_);
  return untaken_ = ask_kernel(process);
}

std::optional<CpuClock::Reading> CpuClock::take_or_read(const Process& process) {
  const std::scoped_lock lock(mutex_);
  return untaken_ ? std::exchange(untaken_, std::nullopt) : ask_kernel(process);
}

std::optional<CpuClock::Reading> CpuClock::peek(const Process& process) {
  const std::scoped_lock lock(mutex_);
  return ask_kernel(process);
}

}  // namespace jvmpulse
