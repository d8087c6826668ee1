#pragma once

#include "base/recheck.h"
#include "sources/linux/cgroup/cgroup_locator.h"
#include "sources/linux/cgroup/cpu_limits.h"
#include "sources/linux/cgroup/membership.h"

namespace jvmpulse {

// What limits a process's CPU. The limits are read every tick, so an edit is seen at once; the mounts are
// searched again only when the process moves to another cgroup or a read fails.
class LimitsSource {
 public:
  explicit LimitsSource(std::shared_ptr<const Process> process);

  Result<CpuLimits> read();

 private:
  Result<CgroupCpu> read_cgroup(std::chrono::nanoseconds now);
  Result<CgroupCpu> read_located();

  std::shared_ptr<const Process> process_;
  PolledFiles files_;
  bool may_be_partition_ = true;
  CgroupMembership membership_;
  Recheck membership_check_;
  bool is_located_ = false;
  Result<CgroupLineage> cpu_;
  Result<CgroupLineage> cpuset_;
  Result<CgroupLineage> unified_;
};

}  // namespace jvmpulse
