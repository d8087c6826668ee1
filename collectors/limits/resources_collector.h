#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kResourceUtilization{
    .name = "jvmpulse_resource_utilization_ratio",
    .help =
        "Share of its limit that a resource uses: the heap after the newest collection, against the old "
        "generation where that is fixed; container and machine memory without page cache; metaspace and "
        "class space as estimated between collections. Absent without a limit.",
    .labels = {"resource"},
    .lean = true};
inline constexpr Metric kResourceExhaustion{.name = "jvmpulse_resource_exhaustion_seconds",
                                            .help =
                                                "Forecast of the time until a resource reaches its limit. "
                                                "Absent unless it grows steadily. The heap's "
                                                "growth counts before it is known to be a leak. For machine "
                                                "memory, only the JVM's own growth counts.",
                                            .labels = {"resource"},
                                            .lean = true};
inline constexpr Metric kOpenDescriptors{.name = "jvmpulse_process_open_fds",
                                         .help = "File descriptors that the process has open."};
inline constexpr Metric kMaxDescriptors{.name = "jvmpulse_process_max_fds",
                                        .help = "The process's soft limit on file descriptors."};

// How full everything that has a limit is, and when it runs out.
Plugin resources_plugin();

}  // namespace jvmpulse
