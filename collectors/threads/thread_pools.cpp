#include "collectors/threads/thread_pools.h"

#include <algorithm>
#include <tuple>

namespace jvmpulse {
namespace {

constexpr double kBusyCores = 0.01;
constexpr Nanos kEmptyPoolStays = std::chrono::minutes(10);
constexpr std::size_t kRememberedPools = 256;
// So that names which come and go do not churn the series.
constexpr Nanos kPoolWaitsForPlace = std::chrono::seconds(3);
// The total of a pool that has ended moves to `other`, so that the pools still add up to the process. A
// larger one would show in rate() as a burst that never happened, and just leaves the sum.
constexpr Nanos kLargestMovedTotal = std::chrono::seconds(1);

bool may_be_retired(const PoolId& id) { return id.name != kOverflowPool && id.name != kRemainderPool; }

bool has_threads_in(const PoolTicks& ticks, const PoolId& id) {
  const auto found = ticks.find(id);
  return found != ticks.end() && found->second.threads > 0;
}

}  // namespace

PoolId exported_pool_of(const ThreadLabel& thread, const ThreadFigures& threads, const Settings& settings) {
  const auto named = threads.named.find(thread.tid);
  PoolId id =
      named != threads.named.end() ? named->second.pool : pool_of_thread(thread.name, settings.thread_rules);
  const auto is_it = [&](const PoolFigures& pool) { return pool.role == id.role && pool.name == id.name; };
  if (std::none_of(threads.pools.begin(), threads.pools.end(), is_it)) id.name = kOverflowPool;
  return id;
}

void PoolTable::apply(const PoolTicks& ticks, Nanos unattributed, Nanos now, std::optional<Nanos> span,
                      const Settings& settings) {
  Pool& remainder = place_of({Role::kApp, std::string(kRemainderPool)});
  const auto expired = std::find_if(pools_.begin(), pools_.end(), [&](const auto& entry) {
    const auto& [id, pool] = entry;
    return may_be_retired(id) && now - pool.had_threads_at > kEmptyPoolStays &&
           pool.cpu <= kLargestMovedTotal && !ticks.contains(id);
  });
  if (expired != pools_.end()) retire(expired->first, ticks);
  while (named_count() > settings.max_pools && retire_one_idler_than(kNoCeiling, ticks)) {
  }
  admit_newcomers(ticks, now, settings);
  replace_an_empty_pool(ticks, now);
  forget_oldest_ended(ticks);

  for (auto& [id, pool] : pools_) pool.tick = {};
  remainder.tick.cpu = unattributed;
  for (const auto& [id, tick] : ticks) {
    const auto own = pools_.find(id);
    (own != pools_.end() ? own->second : overflow(id.role)).tick += tick;
  }
  for (auto& [id, pool] : pools_) {
    pool.cpu += pool.tick.cpu;
    pool.runqueue += pool.tick.runqueue;
    if (pool.tick.threads > 0) pool.had_threads_at = now;
    count_java(pool, span, settings);
    if (!span || *span <= Nanos::zero()) continue;
    const double cores = ratio_of(pool.tick.cpu, *span);
    pool.cores.add(cores, *span, settings.gauge_window());
    pool.cores_in_place.add(cores, *span, settings.gauge_window());
    pool.threads.add(pool.tick.threads, *span, settings.gauge_window());
    score_ += pool.forecaster.observe(cores, *span, settings.forecast);
  }
  if (span) idle_.add(0, *span, settings.gauge_window());
}

Pool& PoolTable::place_of(const PoolId& id) {
  const auto [entry, is_new] = pools_.try_emplace(id);
  if (is_new) entry->second.cores = entry->second.threads = idle_;
  return entry->second;
}

void PoolTable::count_java(Pool& pool, std::optional<Nanos> span, const Settings& settings) const {
  const PoolTick& tick = pool.tick;
  if (!pool.java) {
    if (tick.allocated == 0 && tick.states == decltype(tick.states){}) return;
    pool.java = {.allocation_rate = idle_, .lock_waiters = idle_};
  }
  pool.java->allocated += tick.allocated;
  if (!span || *span <= Nanos::zero()) return;
  pool.java->blocked_seconds += tick.lock_waiters * to_seconds(*span);
  pool.java->allocation_rate.add(tick.allocated / to_seconds(*span), *span, settings.gauge_window());
  pool.java->lock_waiters.add(tick.lock_waiters, *span, settings.gauge_window());
}

std::size_t PoolTable::named_count() const {
  return static_cast<std::size_t>(std::count_if(
      pools_.begin(), pools_.end(), [](const auto& pool) { return pool.first.name != kOverflowPool; }));
}

void PoolTable::admit_newcomers(const PoolTicks& ticks, Nanos now, const Settings& settings) {
  using Newcomer = const PoolTicks::value_type*;
  std::size_t named = named_count();
  std::vector<Newcomer> newcomers;
  for (const auto& entry : ticks) {
    const bool has_a_chance = named < settings.max_pools || entry.second.recent_cores >= kBusyCores;
    if (has_a_chance && !pools_.contains(entry.first)) newcomers.push_back(&entry);
  }
  const auto rank = [](Newcomer pool) {
    return std::tuple(pool->second.threads > 0, pool->first.role != Role::kApp, pool->second.recent_cores,
                      pool->second.threads, pool->second.cpu);
  };
  std::stable_sort(newcomers.begin(), newcomers.end(),
                   [&](Newcomer left, Newcomer right) { return rank(left) > rank(right); });
  for (const Newcomer newcomer : newcomers) {
    const double cores = newcomer->second.recent_cores;
    if (named++ < settings.max_pools) {
      admit(newcomer->first, now);
    } else if (cores >= kBusyCores && retire_one_idler_than(cores / 2, ticks)) {
      admit(newcomer->first, now);
      return;  // one swap a tick bounds the churn of series
    }
  }
}

// One swap a tick, for the largest pool that has waited.
void PoolTable::replace_an_empty_pool(const PoolTicks& ticks, Nanos now) {
  std::erase_if(without_place_since_, [&](const auto& entry) {
    return pools_.contains(entry.first) || !has_threads_in(ticks, entry.first);
  });
  const PoolTicks::value_type* largest = nullptr;
  for (const auto& entry : ticks) {
    if (entry.second.threads == 0 || pools_.contains(entry.first)) continue;
    if (now - without_place_since_.try_emplace(entry.first, now).first->second < kPoolWaitsForPlace) continue;
    if (largest == nullptr || entry.second.threads > largest->second.threads) largest = &entry;
  }
  if (largest == nullptr) return;
  const auto need = [&](const auto& entry) {
    return std::pair(!may_be_retired(entry.first) || ticks.contains(entry.first),
                     entry.second.had_threads_at);
  };
  const auto emptiest = std::ranges::min_element(pools_, {}, need);
  if (need(*emptiest).first) return;
  retire(emptiest->first, ticks);
  admit(largest->first, now);
}

bool PoolTable::retire_one_idler_than(double cores, const PoolTicks& ticks) {
  const auto worth = [&](const auto& entry) {
    const auto& [id, pool] = entry;
    const double used = pool.cores_in_place.mean().value_or(kNoCeiling);  // one just admitted has yet to show
    return std::tuple(!may_be_retired(id) || used > cores, has_threads_in(ticks, id), id.role != Role::kApp,
                      used >= kBusyCores, pool.cpu);
  };
  const auto least = std::min_element(pools_.begin(), pools_.end(), [&](const auto& left, const auto& right) {
    return worth(left) < worth(right);
  });
  if (std::get<0>(worth(*least))) return false;
  retire(least->first, ticks);
  return true;
}

void PoolTable::admit(const PoolId& id, Nanos now) {
  Pool& pool = place_of(id);
  pool.had_threads_at = now;
  const auto past =
      std::find_if(retired_.begin(), retired_.end(), [&](const Retired& old) { return old.id == id; });
  if (past == retired_.end()) return;
  pool.cpu = past->cpu;
  pool.runqueue = past->runqueue;
  if (past->java) pool.java = {past->java->allocated, past->java->blocked_seconds, idle_, idle_};
  retired_.erase(past);
}

// A total is either moved or kept for the pool's return. Both would count it twice.
void PoolTable::retire(const PoolId& id, const PoolTicks& ticks) {
  const auto node = pools_.extract(id);
  const Pool& pool = node.mapped();
  if (pool.cpu <= kLargestMovedTotal && !has_threads_in(ticks, node.key())) {
    overflow(node.key().role).cpu += pool.cpu;
  } else {
    retired_.push_back({node.key(), pool.cpu, pool.runqueue, pool.java});
  }
}

// A pool that still has threads is likely to return, so it is kept however long ago it was retired.
void PoolTable::forget_oldest_ended(const PoolTicks& ticks) {
  for (auto old = retired_.begin(); old != retired_.end() && retired_.size() > kRememberedPools;) {
    old = ticks.contains(old->id) ? std::next(old) : retired_.erase(old);
  }
}

}  // namespace jvmpulse
