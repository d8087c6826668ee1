#pragma once

#include <optional>
#include <string>

#include "collectors/sources/cgroup/cgroup_locator.h"
#include "collectors/sources/resources/resource_readings.h"

namespace jvmpulse {

// The one of a process's cgroups whose limit binds it.
struct Ration {
  std::string level;
  std::optional<double> limit;
};

// The least limit wins, and without any, the innermost cgroup that counts memory. Empty if none does.
Result<std::optional<Ration>> find_memory_ration(const CgroupLineage& cgroup);
Result<CgroupMemory> read_cgroup_memory(PolledFiles& files, const CgroupLineage& cgroup,
                                        const Ration& ration);

// The least room under pids.max wins. Empty if there is no limit.
std::optional<Ration> find_pids_ration(const CgroupLineage& cgroup);
std::optional<ThreadAllowance> read_cgroup_pids(PolledFiles& files, const CgroupLineage& cgroup,
                                                const Ration& ration);

}  // namespace jvmpulse
