#include "sources/linux/cgroup/cgroup_clock.h"

#include "base/text.h"

namespace jvmpulse {

CgroupClock::CgroupClock(const Process& process)
    : files_(process.host),
      cgroup_(locate_own_cgroup(process, process.directory.read_kernel_file("cgroup").optional().value_or(""),
                                "cpuacct")) {}

std::optional<std::chrono::nanoseconds> CgroupClock::read() {
  if (!cgroup_) return std::nullopt;
  const auto text =
      files_.read(cgroup_->mount, cgroup_->levels.front() + (cgroup_->v2 ? "cpu.stat" : "cpuacct.usage"));
  if (!text) return std::nullopt;
  std::string_view number = cgroup_->v2 ? find_keyed_line(*text, "usage_usec").value_or("") : *text;
  const std::int64_t unit = cgroup_->v2 ? 1000 : 1;
  const auto count = parse_integer<std::int64_t>(next_word(number));
  if (!count || *count < 0 || *count > std::chrono::nanoseconds::max().count() / unit) return std::nullopt;
  return std::chrono::nanoseconds(*count * unit);
}

}  // namespace jvmpulse
