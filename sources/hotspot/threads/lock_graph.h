#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// Threads are read one after another while they run, so a cycle in one sample proves nothing. It is a
// deadlock once none of its threads has run, and none of its locks has changed hands, for this long.
inline constexpr std::chrono::milliseconds kDeadlockStandsFor(1500);
inline constexpr int kDeadlockSamples = 2;

// A thread that has long waited, with no timeout, for a lock.
struct LongWait {
  Address thread = 0;         // as AwaitedLock names a holder
  std::uint64_t java_id = 0;  // 0 where monitors do not name their owners by it
  Address lock = 0;
  Address holder = 0;
};

// The cycles that can be reached from `starts`, each in the order of `next`, which gives 0 at a dead end.
std::vector<std::vector<std::uint64_t>> find_cycles(const std::set<std::uint64_t>& starts,
                                                    const std::function<std::uint64_t(std::uint64_t)>& next);

// `waiters` are those of the threads that have a wait.
std::vector<Deadlock> find_deadlocks(const WatchedThreads& threads, const std::set<Address>& waiters);
std::vector<LongWait> list_long_waits(const WatchedThreads& threads, const std::set<Address>& waiters);
// Whether some thread waits for one that waits too, and not yet for long enough to say more.
bool has_young_chain(const WatchedThreads& threads, const std::set<Address>& waiters);
// Those that seem to wait for a thread that is itself stuck, where ZGC leaves a doubt whether they do.
int count_doubtful_waits(const WatchedThreads& threads, const std::set<Address>& waiters);
std::optional<ContendedLock> most_contended_lock(const WatchedThreads& threads,
                                                 const std::set<Address>& waiters);

}  // namespace jvmpulse::hotspot
