#include "sources/hotspot/threads/lock_graph.h"

#include <algorithm>
#include <map>

namespace jvmpulse::hotspot {
namespace {

// A wait with a timeout ends by itself.
bool has_stood(const WatchedThread::Wait& wait) {
  return !wait.lock.has_timeout && wait.samples >= kDeadlockSamples &&
         wait.read_at - wait.since >= kDeadlockStandsFor;
}

// The thread that `waiter` waits for, if that one was already stuck when it was last seen to hold the lock.
Address stuck_holder(const WatchedThreads& threads, Address waiter) {
  const auto& wait = threads.at(waiter).wait;
  const auto holder = wait && has_stood(*wait) ? threads.find(wait->lock.holder) : threads.end();
  if (holder == threads.end() || !holder->second.wait) return 0;
  return wait->sure_at > holder->second.wait->since ? holder->first : 0;
}

Deadlock deadlock_of(const WatchedThreads& threads, const std::vector<Address>& cycle) {
  Deadlock deadlock;
  for (const Address member : cycle) {
    const WatchedThread& thread = threads.at(member);
    deadlock.links.push_back({thread.label(), thread.wait->lock.type, thread.probe.awaited_monitor != 0});
  }
  const auto by_tid = [](const Deadlock::Link& one, const Deadlock::Link& other) {
    return one.thread.tid < other.thread.tid;
  };
  std::rotate(deadlock.links.begin(), std::min_element(deadlock.links.begin(), deadlock.links.end(), by_tid),
              deadlock.links.end());
  return deadlock;
}

}  // namespace

std::vector<std::vector<std::uint64_t>> find_cycles(const std::set<std::uint64_t>& starts,
                                                    const std::function<std::uint64_t(std::uint64_t)>& next) {
  std::vector<std::vector<std::uint64_t>> cycles;
  std::map<std::uint64_t, std::uint64_t> reached_from;
  for (const std::uint64_t start : starts) {
    std::vector<std::uint64_t> path;
    std::uint64_t node = start;
    for (; node != 0 && reached_from.emplace(node, start).second; node = next(node)) path.push_back(node);
    const auto first = std::ranges::find(path, node);
    if (first != path.end()) cycles.emplace_back(first, path.end());
  }
  return cycles;
}

std::vector<Deadlock> find_deadlocks(const WatchedThreads& threads, const std::set<Address>& waiters) {
  std::vector<Deadlock> deadlocks;
  for (const auto& cycle :
       find_cycles(waiters, [&](Address waiter) { return stuck_holder(threads, waiter); })) {
    deadlocks.push_back(deadlock_of(threads, cycle));
  }
  std::sort(deadlocks.begin(), deadlocks.end(), [](const Deadlock& one, const Deadlock& other) {
    return one.links.front().thread.tid < other.links.front().thread.tid;
  });
  return deadlocks;
}

std::vector<LongWait> list_long_waits(const WatchedThreads& threads, const std::set<Address>& waiters) {
  std::vector<LongWait> waits;
  for (const Address waiter : waiters) {
    const WatchedThread& thread = threads.at(waiter);
    const AwaitedLock& lock = thread.wait->lock;
    if (has_stood(*thread.wait)) waits.push_back({waiter, thread.probe.owner_id, lock.identity, lock.holder});
  }
  return waits;
}

bool has_young_chain(const WatchedThreads& threads, const std::set<Address>& waiters) {
  return std::any_of(waiters.begin(), waiters.end(), [&](Address waiter) {
    const WatchedThread::Wait& wait = *threads.at(waiter).wait;
    const bool holder_may_wait = waiters.contains(wait.lock.holder) || wait.lock.holder >= kUnmounted;
    return !wait.lock.has_timeout && !has_stood(wait) && holder_may_wait;
  });
}

int count_doubtful_waits(const WatchedThreads& threads, const std::set<Address>& waiters) {
  return static_cast<int>(std::count_if(waiters.begin(), waiters.end(), [&](Address waiter) {
    const WatchedThread::Wait& wait = *threads.at(waiter).wait;
    return wait.lock.is_doubtful && has_stood(wait) && waiters.contains(wait.lock.holder) &&
           has_stood(*threads.at(wait.lock.holder).wait) && stuck_holder(threads, waiter) == 0;
  }));
}

std::optional<ContendedLock> most_contended_lock(const WatchedThreads& threads,
                                                 const std::set<Address>& waiters) {
  std::map<Address, int> counts;
  const AwaitedLock* most = nullptr;
  int most_waiters = 0;
  for (const Address waiter : waiters) {
    const AwaitedLock& lock = threads.at(waiter).wait->lock;
    if (++counts[lock.identity] > most_waiters) {
      most = &lock;
      ++most_waiters;
    }
  }
  if (most == nullptr) return std::nullopt;
  ContendedLock contended{.type = most->type, .waiters = most_waiters};
  const auto holder = threads.find(most->holder);
  if (holder != threads.end() && !most->is_doubtful) contended.holder = holder->second.label();
  return contended;
}

}  // namespace jvmpulse::hotspot
