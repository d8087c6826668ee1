#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kThreadActivities{
    .name = "jvmpulse_thread_activities",
    .help =
        "Threads of a pool that were idle or running in the latest thread dump, or waited for a lock, "
        "socket, "
        "file, connection_pool, task or sleep. Judged by known frames; those of virtual threads are "
        "estimated "
        "from a sample. Absent for an activity that the pool has never had.",
    .labels = {"role", "pool", "activity"}};
inline constexpr Metric kThreadDumpAge{
    .name = "jvmpulse_thread_dump_age_seconds",
    .help =
        "Age of the latest thread dump: seconds while there is a sign of trouble, minutes in a quiet JVM."};
inline constexpr Metric kVirtualThreads{
    .name = "jvmpulse_virtual_threads",
    .help =
        "Virtual threads that were queued, running, parked, pinned, blocked or waiting in the latest thread "
        "dump. "
        "Estimated from a sample where there are many. Absent until the JVM has started one.",
    .labels = {"state"}};
inline constexpr Metric kVirtualThreadCarriers{.name = "jvmpulse_virtual_thread_carriers",
                                               .help = "Platform threads that run the virtual ones."};
inline constexpr Metric kVirtualThreadPinnedCarriers{
    .name = "jvmpulse_virtual_thread_pinned_carriers",
    .help = "Carriers whose virtual thread waits but cannot be unmounted."};
inline constexpr Metric kVirtualThreadQueuedTasks{.name = "jvmpulse_virtual_thread_queued_tasks",
                                                  .help = "Virtual threads that wait for a carrier."};

Plugin stacks_plugin();
// Asks for brief CPU profiles, and finds in them where busy threads are.
Plugin hot_code_step();

}  // namespace jvmpulse
