#include "sources/linux/proc/machine_kills.h"

#include "base/text.h"

namespace jvmpulse {

std::optional<std::int64_t> MachineKills::read(const Directory& procfs) {
  const std::string text = procfs.read_kernel_file("vmstat").optional().value_or("");
  return parse_integer<std::int64_t>(find_keyed_line(text, "oom_kill").value_or(""));
}

std::optional<std::int64_t> MachineKills::read_shared(const Directory& procfs, std::chrono::nanoseconds now) {
  constexpr std::chrono::milliseconds kServesFor(100);
  const std::scoped_lock lock(mutex_);
  if (!read_at_ || now - *read_at_ > kServesFor) {
    count_ = read(procfs);
    read_at_ = now;
  }
  return count_;
}

}  // namespace jvmpulse
