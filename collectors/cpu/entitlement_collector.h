#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kEntitlement{.name = "jvmpulse_process_cpu_entitlement_cores",
                                     .help = "Cores that the process may use: the limit that binds.",
                                     .lean = true};
inline constexpr Metric kEntitlementBinding{
    .name = "jvmpulse_process_cpu_entitlement_info",
    .help = "1 for the limit that binds: affinity, cpuset, quota, override or hypervisor.",
    .labels = {"limit"}};
inline constexpr Metric kCpuLimit{.name = "jvmpulse_process_cpu_limit_cores",
                                  .help = "Each limit that applies to the process, binding or not.",
                                  .labels = {"limit"}};
inline constexpr Metric kEntitledCpus{
    .name = "jvmpulse_process_entitled_cpus",
    .help =
        "The limit rounded to whole CPUs, at least 1, as OpenJ9 sizes its thread pools. HotSpot rounds up."};
inline constexpr Metric kEntitledSeconds{
    .name = "jvmpulse_process_cpu_entitled_seconds_total",
    .type = MetricType::kCounter,
    .help = "CPU time that the process was entitled to while it was watched.",
    .lean = true};

Plugin entitlement_plugin();

// Gives the CPU limits, and the one that binds. That is unknown where the cgroup cannot be seen, since a
// quota may hide there, unless an override is configured.
Plugin entitlement_step();

}  // namespace jvmpulse
