#pragma once

#include "collectors/core/metric.h"

namespace jvmpulse {

inline constexpr Metric kFinding{.name = "jvmpulse_finding",
                                 .help = "1 for each finding that holds now; absent otherwise.",
                                 .labels = {"finding"}};

inline constexpr Metric kHeapExhaustion{
    .name = "jvmpulse_heap_exhaustion_seconds",
    .help = "Forecast of the time until live data fills the heap. Absent unless it is clearly growing."};
inline constexpr Metric kHeapGrowth{
    .name = "jvmpulse_heap_growth_bytes_per_second",
    .help =
        "Trend of the heap that survives old and mixed collections. Absent unless it is clearly growing."};
inline constexpr Metric kNextCollection{
    .name = "jvmpulse_gc_next_collection_seconds",
    .help =
        "Forecast of the time until the next collection, at the expected allocation rate; 0 if it is due."};
inline constexpr Metric kCoveringLimit{
    .name = "jvmpulse_process_cpu_covering_limit_cores",
    .help =
        "The CPU limit that would have covered 99% of the last 600 seconds. Bound is lower if "
        "throttling hid the true demand, else exact.",
    .labels = {"bound"}};

}  // namespace jvmpulse
