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
inline constexpr Metric kWaitingRequests{
    .name = "jvmpulse_waiting_requests",
    .help =
        "Clients' connections that have been in one state for 2 s or more: unread, with a request that the "
        "JVM has not read or accepted; or abandoned, closed or reset by the client and still held by the "
        "JVM. Read every 11 to 15 s, and every 2 s while any pile up. Of a sample, past 8,192 descriptors.",
    .labels = {"state"}};
inline constexpr Metric kWaitingRequestsMax{
    .name = "jvmpulse_waiting_requests_max_seconds",
    .help = "For how long, at least, the oldest of jvmpulse_waiting_requests has been in its state."};
inline constexpr Metric kBusiestPeerConnections{
    .name = "jvmpulse_busiest_peer_connections",
    .help =
        "Connections that a server has opened to the one address to which it has most. Absent under 8. Of a "
        "sample, past 8,192 descriptors."};

// Whether the application gets on with its work.
Plugin stops_plugin();

}  // namespace jvmpulse
