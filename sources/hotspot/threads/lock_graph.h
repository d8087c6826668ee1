#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <vector>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// Threads are read one after another while they run, so a cycle in one sample proves nothing. It is a
// deadlock once none of its threads has stirred, and none of its locks has changed hands, for this long.
inline constexpr std::chrono::milliseconds kDeadlockStandsFor(1500);
inline constexpr int kDeadlockSamples = 2;

// `waiters` are those of the threads that have a wait.
std::vector<Deadlock> find_deadlocks(const WatchedThreads& threads, const std::set<Address>& waiters);
// Those that seem to wait for a thread that is itself stuck, where ZGC leaves a doubt whether they do.
int count_doubtful_waits(const WatchedThreads& threads, const std::set<Address>& waiters);
std::optional<ContendedLock> most_contended_lock(const WatchedThreads& threads,
                                                 const std::set<Address>& waiters);

}  // namespace jvmpulse::hotspot
