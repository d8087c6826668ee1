#include "collectors/threads/executors_collector.h"

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "collectors/moving_window.h"
#include "collectors/threads/thread_pools.h"

namespace jvmpulse {
namespace {

constexpr Nanos kSaturationWindow = std::chrono::seconds(10);
constexpr int kSmallestStuckPool = 4;

// With nothing in the queue, a small pool may well be meant to be busy, as may one whose tasks never end:
// consumers of messages often run that way.
bool has_no_worker_to_spare(const Executor& executor) {
  constexpr int kSmallestFullPool = 8;
  constexpr int kTooManyForEndlessTasks = 64;
  if (executor.busy < executor.workers) return false;
  if (executor.queued > 0) return true;
  return executor.workers == executor.most_workers &&
         executor.workers >= (executor.has_finished_tasks ? kSmallestFullPool : kTooManyForEndlessTasks);
}

std::optional<int> sum_if_both(std::optional<int> one, std::optional<int> other) {
  if (!one || !other || *one > std::numeric_limits<int>::max() - *other) return std::nullopt;
  return *one + *other;
}

class ExecutorsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.hotspot) return facts.hotspot.problem();
    if (!facts.hotspot->threads) return facts.hotspot->threads.problem();
    if (!figures.threads) return State::warming_up();
    const auto& executors = facts.hotspot->threads->executors;
    PoolLoadFigures& load = figures.pool_load.emplace();

    std::map<PoolId, SaturatedPool> saturated = stuck_pools(*figures.threads);
    std::map<PoolId, ExecutorFigures> sums;
    for (const Executor& executor : executors ? std::span(*executors) : std::span<const Executor>()) {
      const PoolId pool = exported_pool_of(executor.member, *figures.threads, settings);
      add_up(executor, pool, sums);
      if (has_no_worker_to_spare(executor)) saturated[pool] = {pool, 0, executor.workers, executor.queued};
    }
    if (!executors) {
      load.unchecked = executors.problem();
      // What was last seen of an executor stands while it cannot be read.
      saturated.insert(last_saturated_.begin(), last_saturated_.end());
    } else {
      last_saturated_ = saturated;
    }
    if (figures.stacks && figures.stacks->is_fresh) add_other_pools(*figures.stacks->dump, saturated);
    load.saturated = remember(saturated, facts.now, settings);
    figures.is_in_doubt |= !saturated.empty();

    for (const SaturatedPool& pool : load.saturated) {
      report.add(kPoolSaturation, pool.share, {name_of(pool.pool.role), pool.pool.name});
    }
    for (const auto& [id, sum] : sums) {
      const std::string_view role = name_of(id.role);
      report.add(kExecutorBusyWorkers, sum.busy, {role, id.name});
      report.add(kExecutorMaxWorkers, sum.most_workers, {role, id.name});
      report.add(kExecutorQueuedTasks, sum.queued, {role, id.name});
      if (!histories_.contains(id)) report.add(kPoolSaturation, 0, {role, id.name});
      load.executors.push_back(sum);
    }
    return executors ? State::ok() : executors.problem();
  }

 private:
  struct History {
    MovingWindow shares;
    SaturatedPool last;
  };

  static std::map<PoolId, SaturatedPool> stuck_pools(const ThreadFigures& threads) {
    std::map<PoolId, SaturatedPool> stuck;
    for (const PoolFigures& pool : threads.pools) {
      if (!pool.java || pool.threads < kSmallestStuckPool || pool.java->lock_waiters != pool.threads)
        continue;
      const PoolId id{pool.role, pool.name};
      stuck[id] = {.pool = id, .threads = *pool.threads};
    }
    return stuck;
  }

  // Those of Jetty, Netty, JBoss and ForkJoin, which are known by their stacks.
  static void add_other_pools(const DumpFigures& dump, std::map<PoolId, SaturatedPool>& saturated) {
    for (const PoolActivities& pool : dump.pools) {
      if (pool.dumps_without_spare < 2) continue;
      saturated.try_emplace(pool.pool, SaturatedPool{.pool = pool.pool, .threads = pool.workers});
    }
  }

  static void add_up(const Executor& executor, const PoolId& pool, std::map<PoolId, ExecutorFigures>& sums) {
    ExecutorFigures& sum =
        sums.try_emplace(pool, ExecutorFigures{.pool = pool, .most_workers = 0, .queued = 0}).first->second;
    sum.workers += executor.workers;
    sum.busy += executor.busy;
    sum.most_workers = sum_if_both(sum.most_workers, executor.most_workers);
    sum.queued = sum_if_both(sum.queued, executor.queued);
  }

  std::vector<SaturatedPool> remember(const std::map<PoolId, SaturatedPool>& saturated, Nanos now,
                                      const Settings& settings) {
    const Nanos window = settings.window_of(kSaturationWindow);
    const auto before = std::exchange(last_tick_, now);
    if (!before) return {};
    const Nanos span = std::min(now - *before, window);
    // After a rest, a sample speaks for its own beat alone.
    const Nanos rested = span > 2 * settings.interval ? span - settings.interval : Nanos{};
    for (const auto& [id, pool] : saturated)
      histories_.try_emplace(id, History{calm_}).first->second.last = pool;
    calm_.add(0, span, window);

    std::vector<SaturatedPool> pools;
    for (auto entry = histories_.begin(); entry != histories_.end();) {
      auto& [shares, last] = entry->second;
      const bool follows_rest = rested > Nanos{} && !was_saturated_;
      if (follows_rest) shares.add(0, rested, window);
      shares.add(saturated.contains(entry->first) ? 1 : 0, follows_rest ? span - rested : span, window);
      last.share = shares.mean().value_or(0);
      if (last.share > 0) pools.push_back(last);
      entry = last.share > 0 ? std::next(entry) : histories_.erase(entry);
    }
    was_saturated_ = !saturated.empty();
    std::stable_sort(pools.begin(), pools.end(), [](const SaturatedPool& one, const SaturatedPool& other) {
      return std::tie(one.share, one.threads) > std::tie(other.share, other.threads);
    });
    return pools;
  }

  std::map<PoolId, History> histories_;
  std::map<PoolId, SaturatedPool> last_saturated_;
  MovingWindow calm_;  // the past of a pool that has just become saturated
  std::optional<Nanos> last_tick_;
  bool was_saturated_ = false;
};

}  // namespace

Plugin executors_plugin() {
  return {.name = "executors",
          .summary = "Busy workers and queues of thread pools, and their saturation.",
          .sources = {&Facts::hotspot},
          .needs = {&Figures::threads, &Figures::stacks},
          .gives = {&Figures::pool_load},
          .metrics = {&kExecutorBusyWorkers, &kExecutorMaxWorkers, &kExecutorQueuedTasks, &kPoolSaturation},
          .make = make_collector<ExecutorsCollector>};
}

}  // namespace jvmpulse
