#include "collectors/stacks/stacks_collector.h"

#include <algorithm>
#include <cmath>

#include "collectors/stacks/dump_history.h"
#include "collectors/stacks/dump_pace.h"
#include "collectors/threads/thread_pools.h"

namespace jvmpulse {
namespace {

WorkInHand work_in_hand(const Facts& facts) {
  WorkInHand work;
  if (facts.hotspot && facts.hotspot->threads && facts.hotspot->threads->unchecked) {
    work.has_unchecked_waits = facts.hotspot->threads->unchecked->reason == Reason::kVirtualThreadsUnchecked;
  }
  if (facts.hotspot && facts.hotspot->threads && facts.hotspot->threads->executors) {
    for (const Executor& executor : *facts.hotspot->threads->executors) work.busy_workers += executor.busy;
  }
  const ConnectionScan* scan =
      facts.waits && facts.waits->connections ? facts.waits->connections->get() : nullptr;
  work.has_waiting_requests = scan != nullptr && !scan->waiting.empty();
  if (scan != nullptr && !scan->peers.empty()) {
    work.peer_connections = static_cast<int>(scan->peers.front().connections.size());
  }
  return work;
}

DumpContext context_of(const Facts& facts, const ThreadFigures& threads, const Settings& settings) {
  DumpContext context{.pool_of = [&](const ThreadStack& thread) {
    return exported_pool_of({thread.tid, thread.name}, threads, settings);
  }};
  if (facts.hotspot) context.processors = static_cast<int>(facts.hotspot->processors.value_or(1));
  const bool carriers_are_known = std::ranges::any_of(
      threads.pools, [](const PoolFigures& pool) { return pool.name.starts_with("ForkJoinPool"); });
  for (const PoolFigures& pool : threads.pools) {
    if (carriers_are_known ? pool.name.starts_with("ForkJoinPool") : pool.role == Role::kApp) {
      context.carrier_cpu_seconds += pool.total_cpu_seconds;
    }
  }
  if (facts.waits && facts.waits->connections) {
    context.connections = *facts.waits->connections;
    context.has_no_clients = !context.connections;
  }
  return context;
}

class StacksCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (facts.threads) history_.note(*facts.threads);
    if (!facts.stacks) {
      ask_after_failure(facts, figures);
      if (!history_.figures()) return facts.stacks.problem();
    } else if (!*facts.stacks) {
      history_ = {};
      figures.requests.emplace_back(&Facts::stacks);
      return State::warming_up();
    } else {
      read_at_ = facts.now;
    }
    if (!figures.threads) return facts.threads ? State::warming_up() : facts.threads.problem();
    if (facts.stacks && (!history_.figures() || (*facts.stacks)->at != dumped_at_)) {
      take(**facts.stacks, facts, *figures.threads, settings);
    }
    pace(facts, figures);
    add_series(facts.now, report);
    return State::ok();
  }

 private:
  // What was last seen stands for a while if the cause passes by itself, as when a collection moves objects.
  void ask_after_failure(const Facts& facts, Figures& figures) {
    constexpr Nanos kLongestGap = std::chrono::seconds(30);
    const bool passes = describe(facts.stacks.problem().reason).availability == Availability::kWarmingUp;
    if (!passes || facts.now - read_at_ > kLongestGap) history_ = {};
    const Nanos rest = rest_between_dumps(passes ? DumpNeed::kDoubt : DumpNeed::kBusy, cost_);
    if (asked_at_ && facts.now - *asked_at_ < rest) return;
    asked_at_ = facts.now;
    figures.requests.emplace_back(&Facts::stacks);
  }

  void take(const ThreadDump& dump, const Facts& facts, const ThreadFigures& threads,
            const Settings& settings) {
    history_.add(dump, context_of(facts, threads, settings));
    need_.start_from(threads, work_in_hand(facts), facts.now);
    dumped_at_ = dump.at;
    cost_ = dump.cost;
    virtual_.reset();
    if (const VirtualThreads* all = dump.known_virtual_threads()) {
      virtual_ = {all->count, all->by_state, all->carriers, all->pinned_carriers, all->queued};
    }
  }

  void pace(const Facts& facts, Figures& figures) {
    constexpr Nanos kTimeToArrive = std::chrono::seconds(10);
    const Nanos age = facts.now - dumped_at_;
    const auto allows = [&](DumpNeed need) { return facts.stacks && age >= rest_between_dumps(need, cost_); };
    figures.stacks = {.dump = history_.figures(),
                      .is_fresh = age <= rest_between_dumps(DumpNeed::kTrouble, cost_) + kTimeToArrive,
                      .may_ask_in_doubt = allows(DumpNeed::kDoubt),
                      .may_ask_again = allows(DumpNeed::kTrouble)};
    const DumpNeed need = need_.update(*history_.figures(), *figures.threads, work_in_hand(facts), facts.now);
    if (allows(need)) figures.requests.emplace_back(&Facts::stacks);
    figures.is_in_doubt |= need > DumpNeed::kBusy || need_.sees_change();
  }

  void add_series(Nanos now, Report& report) const {
    report.add(kThreadDumpAge, to_seconds(std::max(now - dumped_at_, Nanos{})));
    for (const PoolActivities& pool : history_.figures()->pools) {
      for (std::size_t activity = 0; activity < kActivityNames.size(); ++activity) {
        report.add(kThreadActivities, pool.threads[activity],
                   {name_of(pool.pool.role), pool.pool.name, kActivityNames[activity]});
      }
    }
    if (!virtual_) return;
    for (std::size_t state = 0; state < kVirtualStateNames.size(); ++state) {
      report.add(kVirtualThreads, std::round(virtual_->by_state[state]), {kVirtualStateNames[state]});
    }
    report.add(kVirtualThreadCarriers, virtual_->carriers);
    report.add(kVirtualThreadPinnedCarriers, virtual_->pinned_carriers);
    report.add(kVirtualThreadQueuedTasks, static_cast<double>(virtual_->queued));
  }

  DumpHistory history_;
  DumpNeedWatch need_;
  std::optional<VirtualThreads> virtual_;  // without its sample
  Nanos dumped_at_{};
  Nanos cost_{};
  Nanos read_at_{};
  std::optional<Nanos> asked_at_;  // after a failure
};

}  // namespace

Plugin stacks_plugin() {
  return {.name = "stacks",
          .summary = "What each pool's threads do, and the virtual threads, from thread dumps.",
          .sources = {&Facts::stacks, &Facts::threads, &Facts::hotspot, &Facts::waits},
          .needs = {&Figures::threads},
          .gives = {&Figures::stacks},
          .metrics = {&kThreadActivities, &kThreadDumpAge, &kVirtualThreads, &kVirtualThreadCarriers,
                      &kVirtualThreadPinnedCarriers, &kVirtualThreadQueuedTasks},
          .make = make_collector<StacksCollector>};
}

}  // namespace jvmpulse
