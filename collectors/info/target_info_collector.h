#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kTargetInfo{
    .name = "jvmpulse_target_info",
    .help = "1 for each target, with its pid, VM, Java version and collector. What is unknown is empty.",
    .labels = {"pid", "vm", "version", "gc"},
    .lean = true};
inline constexpr Metric kTargetContainerInfo{
    .name = "jvmpulse_target_container_info",
    .help = "1 for each target whose cgroup path names a container, with the pod's uid where it has one.",
    .labels = {"pod_uid", "container_id"}};
inline constexpr Metric kTargetServiceInfo{
    .name = "jvmpulse_target_service_info",
    .help =
        "1 for each process, with the name that people know it by, and its pod. What is unknown is empty.",
    .labels = {"service", "namespace", "pod", "container"},
    .lean = true};
inline constexpr Metric kProcessStartTime{
    .name = "jvmpulse_process_start_time_seconds",
    .help = "When the process started, since the Unix epoch. It may be up to a second early.",
    .lean = true};

Plugin target_info_plugin();

}  // namespace jvmpulse
