#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kThreadStates{
    .name = "jvmpulse_thread_states",
    .help =
        "Java threads of a pool in each state: runnable, blocked, waiting or timed_waiting, and unknown for "
        "any that cannot be read.",
    .labels = {"role", "pool", "state"}};
inline constexpr Metric kThreadBlockedSeconds{
    .name = "jvmpulse_thread_blocked_seconds_total",
    .type = MetricType::kCounter,
    .help =
        "Time that a pool's threads waited for a monitor or a java.util.concurrent lock. An estimate, from "
        "one sample a tick.",
    .labels = {"role", "pool"}};
inline constexpr Metric kThreadAllocatedBytes{
    .name = "jvmpulse_thread_allocated_bytes_total",
    .type = MetricType::kCounter,
    .help =
        "Bytes that a pool's threads allocated on the heap, less what a thread allocated unseen before it "
        "ended.",
    .labels = {"role", "pool"}};
inline constexpr Metric kDeadlockedThreads{
    .name = "jvmpulse_deadlocked_threads",
    .help = "Threads in a cycle in which each waits for a lock that the next one holds.",
    .lean = true};
inline constexpr Metric kContendedLockWaiters{
    .name = "jvmpulse_contended_lock_waiters",
    .help =
        "Threads that wait for the most contended lock, by its class and the pool of its holder. Absent "
        "while no thread waits for a lock.",
    .labels = {"class", "holder"}};

Plugin java_threads_plugin();

}  // namespace jvmpulse
