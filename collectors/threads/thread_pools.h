#pragma once

#include <deque>
#include <map>

#include "collectors/forecast_series.h"
#include "collectors/threads/thread_census.h"

namespace jvmpulse {

inline constexpr std::string_view kOverflowPool = "other";
inline constexpr std::string_view kRemainderPool = "unattributed";

// The pool whose series hold this thread. So no label is made that the pools' limit does not bound.
PoolId exported_pool_of(const ThreadLabel& thread, const ThreadFigures& threads, const Settings& settings);

// A pool as it is exported.
struct Pool {
  Nanos cpu{};
  Nanos runqueue{};
  PoolTick tick;
  Nanos had_threads_at{};
  // These span the same ticks in every pool, however young, so that the pools add up to the process.
  MovingWindow cores;
  MovingWindow threads;
  MovingWindow cores_in_place;  // only since it got its place

  struct Java {
    double allocated = 0;
    double blocked_seconds = 0;
    MovingWindow allocation_rate;
    MovingWindow lock_waiters;
  };
  std::optional<Java> java;  // once it has had a thread that the JVM's memory shows
  BlockForecaster forecaster{kHorizons.front().length};
};

// The pools that have series of their own: at most Settings::max_pools, and then `other` for each role.
// A pool without a place takes that of one that has no threads left, or if it is busy, that of an idle one.
class PoolTable {
 public:
  // `span` is empty for the first reading. `unattributed` is the growth of the CPU time that no thread
  // claims.
  void apply(const PoolTicks& ticks, Nanos unattributed, Nanos now, std::optional<Nanos> span,
             const Settings& settings);

  const std::map<PoolId, Pool>& pools() const { return pools_; }
  // Of all pools' forecasts together, past pools too.
  const ForecastScore& score() const { return score_; }

 private:
  struct Retired {
    PoolId id;
    Nanos cpu;
    Nanos runqueue;
    std::optional<Pool::Java> java;
  };

  std::size_t named_count() const;
  void admit_newcomers(const PoolTicks& ticks, Nanos now, const Settings& settings);
  void replace_an_empty_pool(const PoolTicks& ticks, Nanos now);
  bool retire_one_idler_than(double cores, const PoolTicks& ticks);
  void admit(const PoolId& id, Nanos now);
  void retire(const PoolId& id, const PoolTicks& ticks);
  void forget_oldest_ended(const PoolTicks& ticks);
  Pool& place_of(const PoolId& id);
  Pool& overflow(Role role) { return place_of({role, std::string(kOverflowPool)}); }
  void count_java(Pool& pool, std::optional<Nanos> span, const Settings& settings) const;

  std::map<PoolId, Pool> pools_;
  std::deque<Retired> retired_;                  // so that the counters of a pool that returns do not fall
  std::map<PoolId, Nanos> without_place_since_;  // of those that have threads
  ForecastScore score_;
  MovingWindow idle_;  // the past of a new pool
};

}  // namespace jvmpulse
