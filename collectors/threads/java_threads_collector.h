#pragma once

#include <algorithm>

#include "collectors/plugin.h"
#include "collectors/threads/thread_names.h"
#include "collectors/threads/thread_pools.h"
#include "model/settings.h"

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

// The pool whose series hold a thread of this name. So no label is made that the pools' limit does not bound.
inline PoolId exported_pool_of(std::string_view name, const ThreadFigures& threads,
                               const Settings& settings) {
  PoolId id = pool_of_thread(name, settings.thread_rules);
  const auto is_it = [&](const PoolFigures& pool) { return pool.role == id.role && pool.name == id.name; };
  if (std::none_of(threads.pools.begin(), threads.pools.end(), is_it)) id.name = kOverflowPool;
  return id;
}

}  // namespace jvmpulse
