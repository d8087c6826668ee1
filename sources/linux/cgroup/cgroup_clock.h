#pragma once

#include <chrono>
#include <optional>

#include "sources/linux/cgroup/cgroup_locator.h"

namespace jvmpulse {

// The CPU time of all that runs in a process's cgroup. The kernel keeps it added up, so the number of threads
// makes no difference to a read.
class CgroupClock {
 public:
  explicit CgroupClock(const Process& process);

  // Empty if the process has no cgroup of its own that can be seen.
  std::optional<std::chrono::nanoseconds> read();

 private:
  PolledFiles files_;
  Result<CgroupLineage> cgroup_;
};

}  // namespace jvmpulse
