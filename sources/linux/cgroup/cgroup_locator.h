#pragma once

#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// A process's cgroup in one hierarchy, with those of its ancestors that can be seen.
struct CgroupLineage {
  bool v2 = false;
  Directory mount;
  std::vector<std::string> levels;  // under the mount, each ending in '/'; the process's own cgroup first
};

// Finds the cgroup in which `controller` governs `process`, given its /proc/PID/cgroup. Our own mounts are
// tried first, because they may show more ancestors; then the process's, through its root. A mount counts
// only if the process's cgroup lies under it, so a sidecar never takes its own limit for the JVM's. kNotFound
// means that no hierarchy has the controller.
Result<CgroupLineage> locate_cgroup(const Process& process, std::string_view membership,
                                    std::string_view controller);

// The same without the hierarchy's root, whose files describe the whole machine. kNotFound also means that
// the process is in that root.
Result<CgroupLineage> locate_own_cgroup(const Process& process, std::string_view membership,
                                        std::string_view controller);

}  // namespace jvmpulse
