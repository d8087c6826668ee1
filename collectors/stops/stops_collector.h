#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kStoppedNow{
    .name = "jvmpulse_stopped_now_seconds",
    .help =
        "For how long, at least, the application has not been running. Absent while it runs. The cause is "
        "signal, debugger, freezer, gc_pause or safepoint.",
    .labels = {"cause"}};
inline constexpr Metric kStoppedTimeRatio{
    .name = "jvmpulse_stopped_time_ratio",
    .help = "Share of the last minute in safepoints, the wait for them included, or halted by the kernel."};
inline constexpr Metric kStoppedMax{
    .name = "jvmpulse_stopped_max_seconds",
    .help = "A lower bound of the longest stop of the last minute, be it a GC pause or not."};
inline constexpr Metric kDiskBlockedThreads{
    .name = "jvmpulse_disk_blocked_threads",
    .help =
        "Threads that have been in uninterruptible sleep for 3 s. A lower bound, since threads are sampled."};
inline constexpr Metric kAcceptQueue{
    .name = "jvmpulse_accept_queue_connections",
    .help = "Connections that wait for the JVM to accept them, on each of its 16 lowest listening ports.",
    .labels = {"port"}};

// Whether the application gets on with its work.
Plugin stops_plugin();

}  // namespace jvmpulse
