#include "collectors/stacks/dump_pace.h"

#include <algorithm>
#include <utility>

#include "collectors/stacks/stack_groups.h"
#include "collectors/threads/thread_pools.h"

namespace jvmpulse {
namespace {

bool is_of_application(const PoolFigures& pool) {
  return pool.role == Role::kApp && pool.name != kRemainderPool;
}

template <typename Of>
auto sum_over_application(const ThreadFigures& threads, Of value_of) {
  decltype(value_of(PoolFigures{})) sum{};
  for (const PoolFigures& pool : threads.pools) {
    if (is_of_application(pool)) sum += value_of(pool);
  }
  return sum;
}

double application_cpu_seconds(const ThreadFigures& threads) {
  return sum_over_application(threads, [](const PoolFigures& pool) { return pool.total_cpu_seconds; });
}

double application_cores(const ThreadFigures& threads) {
  return sum_over_application(threads, [](const PoolFigures& pool) { return pool.cores.value_or(0); });
}

int application_threads(const ThreadFigures& threads) {
  return sum_over_application(threads, [](const PoolFigures& pool) { return pool.threads.value_or(0); });
}

bool is_alike(double cores, double other) { return cores < 1.5 * other && other < 1.5 * cores; }

DumpNeed need_to_follow(const DumpFigures& dump) {
  DumpNeed need = DumpNeed::kAsleep;
  const auto follow = [&](bool is_settled) {
    need = std::max(need, is_settled ? DumpNeed::kTrouble : DumpNeed::kDoubt);
  };
  for (const Crowd& crowd : dump.crowds) {
    if (crowd.may_block_initialiser) follow(crowd.stands_still());
    if (crowd.blocks_event_loop() || crowd.activity == Activity::kConnectionPool) follow(crowd.has_lasted());
  }
  for (const PoolActivities& pool : dump.pools) {
    if (pool.dumps_without_spare > 0) follow(pool.dumps_without_spare > 1);
  }
  // One may end by a timeout or an interrupt.
  if (!dump.deadlocks.empty()) follow(true);
  if (dump.virtual_pile) follow(dump.virtual_pile->is_stuck);
  if (dump.pinned_carriers) follow(dump.pinned_carriers->has_lasted());
  const auto& unread = dump.virtual_threads_unread;
  if (unread && describe(unread->reason).availability == Availability::kWarmingUp) follow(!dump.is_first);
  return need;
}

}  // namespace

Nanos rest_between_dumps(DumpNeed need, Nanos cost) {
  using namespace std::chrono_literals;
  struct Pace {
    int rest_per_cost;  // 1,000 is 0.1% of a core
    Nanos least;
    Nanos most;
  };
  // The short ones are a little under whole seconds, since a dump ends just after the tick that asks for it.
  constexpr std::array<Pace, 7> kPaces{{{0, 15min, 15min},
                                        {20'000, 3min, 10min},
                                        {10'000, 1min, 3min},
                                        {2'000, 15s, 1min},
                                        {500, 4500ms, 20s},
                                        {200, 4500ms, 20s},
                                        {20, 1500ms, 8s}}};
  const Pace& pace = kPaces.at(static_cast<std::size_t>(need));
  return std::clamp(cost * pace.rest_per_cost, pace.least, pace.most);
}

void DumpNeedWatch::start_from(const ThreadFigures& threads, WorkInHand work, Nanos now) {
  states_.clear();
  for (const PoolFigures& pool : threads.pools) {
    if (is_of_application(pool) && pool.java) states_[{pool.role, pool.name}] = pool.java->states;
  }
  work_ = work;
  had_worked_ = std::exchange(has_worked_, false);
  threads_ = application_threads(threads);
  cpu_seconds_ = application_cpu_seconds(threads);
  const double cores_before = std::exchange(cores_, application_cores(threads));
  has_changed_pace_ = !is_alike(cores_before, cores_);
  started_ = now;
  differs_since_.reset();
}

DumpNeed DumpNeedWatch::update(const DumpFigures& dump, const ThreadFigures& threads, WorkInHand work,
                               Nanos now) {
  constexpr Nanos kLastingChange = std::chrono::milliseconds(1900);
  constexpr double kBusyCores = 0.02;
  constexpr double kLeastBusySeconds = 10;
  differs_since_ =
      has_changed(dump, threads, work) ? std::optional(differs_since_.value_or(now)) : std::nullopt;
  const double cpu_seconds = application_cpu_seconds(threads) - cpu_seconds_;
  DumpNeed need = cpu_seconds == 0 ? DumpNeed::kAsleep : DumpNeed::kQuiet;
  // A JVM that stalls falls quiet, and virtual threads stall with no other sign.
  const bool has_virtual_threads = std::ranges::any_of(
      dump.pools, [](const PoolActivities& pool) { return pool.pool.name == kVirtualPool; });
  has_worked_ =
      has_worked_ || cpu_seconds > kBusyCores * std::max(to_seconds(now - started_), kLeastBusySeconds);
  has_changed_pace_ = has_changed_pace_ || !is_alike(cores_, application_cores(threads));
  // An event loop that blocks on a socket stays runnable.
  const bool may_hide_stall = has_changed_pace_ || work.has_waiting_requests ||
                              std::ranges::any_of(dump.pools, &PoolActivities::is_event_loop);
  if (has_worked_ || had_worked_) need = may_hide_stall ? DumpNeed::kBusy : DumpNeed::kSteady;
  if ((has_virtual_threads && (cpu_seconds > 0 || had_worked_)) || application_threads(threads) != threads_)
    need = DumpNeed::kBusy;
  if (now - differs_since_.value_or(now) >= kLastingChange) need = DumpNeed::kChanged;
  return std::max(need, need_to_follow(dump));
}

bool DumpNeedWatch::has_changed(const DumpFigures& dump, const ThreadFigures& threads,
                                WorkInHand work) const {
  constexpr int kManyThreads = 4;
  constexpr int kManyConnections = 50;
  constexpr double kLeastCoresOfRunningThread = 0.1;
  const auto has_risen = [](int count, int then, int least) {
    return count >= then + std::max(least, then / 4);
  };
  if ((work.has_unchecked_waits && !work_.has_unchecked_waits) ||
      has_risen(work.busy_workers, work_.busy_workers, kManyThreads) ||
      has_risen(work.peer_connections, work_.peer_connections, kManyConnections)) {
    return true;
  }
  return std::ranges::any_of(threads.pools, [&](const PoolFigures& pool) {
    if (!is_of_application(pool) || !pool.java) return false;
    const PoolId id{pool.role, pool.name};
    const auto known = states_.find(id);
    if (known == states_.end()) return pool.threads > 0;
    const States& then = known->second;
    // A thread that waits for a class initialiser or a socket counts as runnable, but uses no CPU.
    const int woken =
        pool.java->in(JavaState::kRunnable)-then[static_cast<std::size_t>(JavaState::kRunnable)];
    if (woken > 0 && pool.cores.value_or(0) < kLeastCoresOfRunningThread * woken) return true;
    int moved = 0;
    for (std::size_t state = 0; state < then.size(); ++state)
      moved += std::max(0, pool.java->states[state] - then[state]);
    if (moved == 0) return false;
    const auto seen = std::ranges::find(dump.pools, id, &PoolActivities::pool);
    const int size = pool.threads.value_or(0);
    // An event loop that waits for events counts as runnable.
    if (seen != dump.pools.end() && seen->is_event_loop) return pool.java->in(JavaState::kRunnable) < size;
    const bool has_workers = seen != dump.pools.end() && seen->workers > 0;
    return moved >= std::max(has_workers ? std::min(kManyThreads, size) : kManyThreads, size / 4);
  });
}

}  // namespace jvmpulse
