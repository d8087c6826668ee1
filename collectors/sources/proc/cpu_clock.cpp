#include "collectors/sources/proc/cpu_clock.h"

#include <ctime>
#include <utility>

namespace jvmpulse {
namespace {

std::optional<CpuClock::Reading> ask_kernel_for_cpu_time(const Process& process) {
  clockid_t clock{};
  timespec time{};
  if (!process.host->own_pid_namespace || ::clock_getcpuclockid(process.pid, &clock) != 0)
    return std::nullopt;
  if (::clock_gettime(clock, &time) != 0) return std::nullopt;
  return CpuClock::Reading{process.host->now(),
                           std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec)};
}

}  // namespace

std::optional<CpuClock::Reading> CpuClock::read(const Process& process) {
  const std::scoped_lock lock(mutex_);
  return untaken_ = ask_kernel_for_cpu_time(process);
}

std::optional<CpuClock::Reading> CpuClock::take_or_read(const Process& process) {
  const std::scoped_lock lock(mutex_);
  return untaken_ ? std::exchange(untaken_, std::nullopt) : ask_kernel_for_cpu_time(process);
}

}  // namespace jvmpulse
