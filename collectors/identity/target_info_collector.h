#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

inline constexpr Metric kTargetInfo{
    .name = "jvmpulse_target_info",
    .help = "1 for each target, with its pid, VM, Java version and collector. What is unknown is empty.",
    .labels = {"pid", "vm", "version", "gc"}};
inline constexpr Metric kTargetContainerInfo{
    .name = "jvmpulse_target_container_info",
    .help = "1 for each target whose cgroup path names a container, with the pod's uid where it has one.",
    .labels = {"pod_uid", "container_id"}};

Plugin target_info_plugin();

}  // namespace jvmpulse
