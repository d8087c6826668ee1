#include "sources/linux/resources/binding_cgroup.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sources/linux/cgroup/oom_kills.h"
#include "sources/linux/resources/resource_parsers.h"

namespace jvmpulse {
namespace {

Result<double> amount_in(const Result<std::string>& text, const Directory& mount, const std::string& name) {
  if (!text) return text.problem();
  if (const auto amount = parse_amount(*text)) return *amount;
  return Problem{Reason::kMalformed, mount.path_of(name) + ": not a number"};
}

Result<double> read_amount_once(const Directory& mount, const std::string& name) {
  return amount_in(mount.read_kernel_file(name), mount, name);
}

Result<double> poll_amount(PolledFiles& files, const Directory& mount, const std::string& name) {
  return amount_in(files.read(mount, name), mount, name);
}

}  // namespace

Result<std::optional<BindingLimit>> find_memory_limit(const CgroupLineage& cgroup) {
  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  std::optional<BindingLimit> binding;
  double least = kUnlimited;
  for (const std::string& level : cgroup.levels) {
    const auto limit =
        read_amount_once(cgroup.mount, level + (cgroup.v2 ? "memory.max" : "memory.limit_in_bytes"));
    if (limit.failed_with(Reason::kNotFound)) continue;  // its parent keeps the controller to itself
    if (!limit) return limit.problem();
    const double high =
        cgroup.v2 ? read_amount_once(cgroup.mount, level + "memory.high").optional().value_or(kUnlimited)
                  : kUnlimited;
    if (!binding) binding = BindingLimit{.level = level};
    if (*limit < binding->limit.value_or(kUnlimited)) binding->limit = *limit;
    if (std::min(*limit, high) >= least) continue;
    least = std::min(*limit, high);
    binding->level = level;
    binding->high = high < *limit ? std::optional(high) : std::nullopt;
  }
  return binding;
}

Result<CgroupMemory> read_cgroup_memory(PolledFiles& files, const CgroupLineage& cgroup,
                                        const BindingLimit& binding) {
  const std::string prefix = binding.level + "memory.";
  const auto usage = poll_amount(files, cgroup.mount, prefix + (cgroup.v2 ? "current" : "usage_in_bytes"));
  if (!usage) return usage.problem();
  const auto text = files.read(cgroup.mount, prefix + "stat");
  if (!text) return text.problem();
  const auto stat = parse_memory_stat(*text, cgroup.v2);
  if (!stat)
    return Problem{Reason::kMalformed, cgroup.mount.path_of(prefix + "stat") + ": no anonymous memory"};

  CgroupMemory memory{
      .working_set = std::max(0.0, *usage - stat->inactive_file),
      .anonymous = stat->anonymous,
      .shared = stat->shared,
      .page_cache = std::max(0.0, stat->file - stat->shared),
      .unreclaimable = stat->anonymous + stat->shared + stat->kernel,
      .limit = stat->limit ? stat->limit : binding.limit,
      .high = binding.high,
      .swap = stat->swap,
      // v1 counts a kill only in its victim's cgroup.
      .oom_kills = read_oom_kills(files, cgroup, cgroup.v2 ? binding.level : cgroup.levels.front())};
  if (!cgroup.v2) return memory;
  memory.swap = poll_amount(files, cgroup.mount, prefix + "swap.current").optional();
  if (const auto pressure = files.read(cgroup.mount, prefix + "pressure"))
    memory.pressure = parse_pressure(*pressure);
  return memory;
}

std::optional<BindingLimit> find_pids_limit(const CgroupLineage& cgroup) {
  std::optional<BindingLimit> binding;
  double least_room = std::numeric_limits<double>::infinity();
  for (const std::string& level : cgroup.levels) {
    const auto limit = read_amount_once(cgroup.mount, level + "pids.max");
    if (!limit || std::isinf(*limit)) continue;
    const auto used = read_amount_once(cgroup.mount, level + "pids.current");
    if (!used || *limit - *used >= least_room) continue;
    least_room = *limit - *used;
    binding = BindingLimit{level, *limit};
  }
  return binding;
}

std::optional<ThreadAllowance> read_cgroup_pids(PolledFiles& files, const CgroupLineage& cgroup,
                                                const BindingLimit& binding) {
  const auto used = poll_amount(files, cgroup.mount, binding.level + "pids.current");
  if (!used) return std::nullopt;
  return ThreadAllowance{{.used = *used, .limit = binding.limit}, ThreadAllowance::Limit::kPidsMax};
}

}  // namespace jvmpulse
