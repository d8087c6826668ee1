#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kCoveringLimit{
    .name = "jvmpulse_process_cpu_covering_limit_cores",
    .help =
        "A CPU limit that would not have throttled 99% of the last 600 seconds, even if each second's work "
        "fell into one quota period; a smooth load on many threads needs as little as a tenth. Start-up is "
        "left out once it is over. Bound is lower if throttling hid some demand, else exact.",
    .labels = {"bound"}};

// The CPU limit that the process has needed lately.
Plugin cpu_demand_plugin();

}  // namespace jvmpulse
