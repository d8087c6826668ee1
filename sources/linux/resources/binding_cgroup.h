#pragma once

#include <optional>
#include <string>

#include "sources/linux/cgroup/cgroup_locator.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// The one of a process's cgroups whose limit binds it.
struct BindingLimit {
  std::string level;
  std::optional<double> limit;
  std::optional<double> high;  // of memory: memory.high, where that is below the limit
};

// The least limit or memory.high wins, and without any, the innermost cgroup that counts memory. Empty if
// none does.
Result<std::optional<BindingLimit>> find_memory_limit(const CgroupLineage& cgroup);
Result<CgroupMemory> read_cgroup_memory(PolledFiles& files, const CgroupLineage& cgroup,
                                        const BindingLimit& binding);

// The least room under pids.max wins. Empty if there is no limit.
std::optional<BindingLimit> find_pids_limit(const CgroupLineage& cgroup);
std::optional<ThreadAllowance> read_cgroup_pids(PolledFiles& files, const CgroupLineage& cgroup,
                                                const BindingLimit& binding);

}  // namespace jvmpulse
