#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kAdvisedCpu{
    .name = "jvmpulse_advised_cpu_cores",
    .help =
        "The CPU request or limit that would have served the load of the advice window. Bound is lower if "
        "throttling hid the true demand, else enough. Absent until a load has been watched for "
        "--sizing.min-window after start-up.",
    .labels = {"setting", "bound"}};
inline constexpr Metric kAdvisedMemory{
    .name = "jvmpulse_advised_memory_bytes",
    .help =
        "The heap, or the memory limit with that heap, that would have served the load of the advice window. "
        "Above any size that has lately failed. Absent as the CPU advice is, and while memory is growing.",
    .labels = {"setting"}};
inline constexpr Metric kAdviceWindow{
    .name = "jvmpulse_advice_window_seconds",
    .help =
        "For how long the load that the advised sizes rest on was watched, in this process and the service's "
        "earlier ones; the record's retention at most, or a day."};

// What size the JVM and its container should be.
Plugin sizing_plugin();

}  // namespace jvmpulse
