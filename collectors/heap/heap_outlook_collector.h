#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kHeapExhaustion{.name = "jvmpulse_heap_exhaustion_seconds",
                                        .help =
                                            "Forecast of the time until live data fills the heap. Absent "
                                            "unless traces or collections of old objects show that it grows.",
                                        .lean = true};
inline constexpr Metric kHeapGrowth{.name = "jvmpulse_heap_growth_bytes_per_second",
                                    .help =
                                        "Trend of the reachable heap, or without traces of what survives old "
                                        "and mixed collections. Absent unless it is clearly growing."};
inline constexpr Metric kNextCollection{
    .name = "jvmpulse_gc_next_collection_seconds",
    .help =
        "Forecast of the time until the next collection, at the expected allocation rate or else the pace of "
        "the last cycles; 0 if it is due."};

// When the next collection comes, and when a growing heap will be full.
Plugin heap_outlook_plugin();

// Gives the heap's use and its maximum, from whichever source has them.
Plugin heap_step();

}  // namespace jvmpulse
