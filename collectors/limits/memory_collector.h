#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kCgroupWorkingSet{.name = "jvmpulse_cgroup_memory_working_set_bytes",
                                          .help =
                                              "Memory of the cgroup with the tightest limit, less inactive "
                                              "page cache: what the kubelet evicts by.",
                                          .lean = true};
inline constexpr Metric kCgroupMemoryLimit{.name = "jvmpulse_cgroup_memory_limit_bytes",
                                           .help = "That cgroup's memory limit. Absent if there is none.",
                                           .lean = true};
inline constexpr Metric kCgroupAnonymous{.name = "jvmpulse_cgroup_memory_anonymous_bytes",
                                         .help = "That cgroup's anonymous memory."};
inline constexpr Metric kCgroupPageCache{
    .name = "jvmpulse_cgroup_memory_page_cache_bytes",
    .help = "That cgroup's page cache, without shared memory and tmpfs."};
inline constexpr Metric kCgroupUnreclaimable{.name = "jvmpulse_cgroup_memory_unreclaimable_bytes",
                                             .help =
                                                 "That cgroup's anonymous and shared memory, and on v2 its "
                                                 "kernel memory: what foretells an OOM kill."};
inline constexpr Metric kCgroupSwap{.name = "jvmpulse_cgroup_memory_swap_bytes",
                                    .help = "That cgroup's memory in swap."};
inline constexpr Metric kCgroupMemoryPressure{
    .name = "jvmpulse_cgroup_memory_pressure_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time in which some of that cgroup's tasks, or all (full), waited for memory. cgroup v2 only.",
    .labels = {"kind"}};
inline constexpr Metric kCgroupOomKills{
    .name = "jvmpulse_cgroup_oom_kills_total",
    .type = MetricType::kCounter,
    .help = "Processes of the cgroup that the kernel killed for lack of memory.",
    .lean = true};
inline constexpr Metric kProcessAnonymous{.name = "jvmpulse_process_anonymous_memory_bytes",
                                          .help = "The process's resident memory that no file backs."};
inline constexpr Metric kProcessSwap{.name = "jvmpulse_process_swap_bytes",
                                     .help = "The process's anonymous memory in swap."};
inline constexpr Metric kProcessOutsideHeap{
    .name = "jvmpulse_process_outside_heap_bytes",
    .help =
        "The process's anonymous memory that is not heap: metaspace, code, stacks, buffers, malloc. Where "
        "the JVM's memory cannot be read it is an estimate, and absent while it is unclear how much of the "
        "heap was used before jvmpulse came."};

// The memory of the process and of its container, and how much of it is heap.
Plugin memory_plugin();

}  // namespace jvmpulse
