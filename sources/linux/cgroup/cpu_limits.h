#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/result.h"
#include "sources/linux/proc/proc_parsers.h"

namespace jvmpulse {

// A cgroup's cpu.stat.
struct Throttling {
  std::int64_t periods = 0;
  std::int64_t throttled_periods = 0;
  std::chrono::nanoseconds throttled{};
};

struct CgroupCpu {
  std::optional<double> quota_cores;  // the tightest among the cgroup and its visible ancestors
  std::optional<int> cpuset_cpus;
  std::optional<Throttling> throttling;  // of the cgroup that has that quota, else of the process's own
  std::string throttling_origin;         // changes when the counters become another cgroup's
  std::optional<Pressure> pressure;
};

// All that the kernel says about how much CPU a process may have.
struct CpuLimits {
  std::chrono::nanoseconds at{};
  std::optional<int> affinity_cpus;
  std::optional<double> hypervisor_cores;
  Result<CgroupCpu> cgroup;
};

}  // namespace jvmpulse
