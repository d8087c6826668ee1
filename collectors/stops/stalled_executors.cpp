#include "collectors/stops/stalled_executors.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

std::optional<StalledExecutor> StalledExecutors::update(const PoolLoadFigures& load,
                                                        const ThreadFigures& threads, Nanos now) {
  const auto before = std::exchange(standstills_, {});
  std::optional<StalledExecutor> longest;
  for (const ExecutorFigures& executor : load.executors) {
    const int queued = executor.queued.value_or(0);
    if (queued == 0 || executor.busy < executor.workers) continue;
    const auto pool = std::ranges::find_if(threads.pools, [&](const PoolFigures& each) {
      return each.role == executor.pool.role && each.name == executor.pool.name;
    });
    if (pool == threads.pools.end()) continue;
    const auto known = before.find(executor.pool);
    const bool is_still = known != before.end() && known->second.cpu_seconds == pool->total_cpu_seconds;
    const Standstill standstill = standstills_[executor.pool] =
        is_still ? known->second : Standstill{now, pool->total_cpu_seconds, queued};

    // A batch is queued in one go and its tasks may be long, so it is given more time.
    const double seconds = to_seconds(now - standstill.since);
    const bool grows = queued >= standstill.queued + 8;
    const bool stalled =
        (seconds >= 20 && grows) || (seconds >= 45 && std::min(executor.workers, queued) >= 4);
    if (stalled && (!longest || seconds > longest->seconds)) {
      longest = {executor.pool.name, executor.workers, queued, seconds, grows};
    }
  }
  return longest;
}

}  // namespace jvmpulse
