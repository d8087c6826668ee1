#include "collectors/stacks/pool_activities.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "collectors/stacks/known_frames.h"

namespace jvmpulse {
namespace {

struct PoolTally {
  std::array<double, kActivityNames.size()> activities{};
  double threads = 0;
  WorkerKind kind = WorkerKind::kNone;
  int spare = 0;
  int running = 0;
  int waiting = 0;  // in a task
};

void tally_workers(const StackGroup& group, PoolTally& tally) {
  const auto& stack = group.first().stack;
  const WorkerKind kind = stack ? worker_kind_of(*stack) : WorkerKind::kNone;
  if (kind != WorkerKind::kNone) tally.kind = kind;
  const auto count = static_cast<int>(group.threads.size());
  if (group.activity == Activity::kRunning) {
    tally.running += count;
  } else if (group.activity != Activity::kIdle) {
    tally.waiting += count;
  } else if (kind != WorkerKind::kJetty || awaits_jetty_job(*stack)) {
    tally.spare += count;
  }
}

// These pools make workers as they need them, and their limits are not read. So a server's is full only
// while requests wait, and a ForkJoinPool with about as many as it has by default.
// A ForkJoinPool or an event loop that only computes does what it is for.
bool lacks_spare_worker(const PoolId& pool, const PoolTally& tally, int processors, bool requests_wait) {
  constexpr int kEnoughToTell = 4;
  constexpr int kSmallestFullPool = 8;
  if (tally.spare > 0) return false;
  const int busy = tally.running + tally.waiting;
  switch (tally.kind) {
    case WorkerKind::kEventLoop:
      return tally.waiting > tally.running;
    case WorkerKind::kForkJoin:
      return tally.waiting > tally.running &&
             busy >= (contains(pool.name, "commonPool") ? std::clamp(processors - 1, 1, kEnoughToTell)
                                                        : std::clamp(processors, 2, kEnoughToTell));
    case WorkerKind::kJetty:
    case WorkerKind::kJBoss:
      return busy >= kSmallestFullPool && requests_wait;
    case WorkerKind::kExecutor:  // whose own counts are read at each tick
    case WorkerKind::kNone:
      break;
  }
  return false;
}

std::map<PoolId, PoolTally> tally_pools(std::span<const StackGroup> groups) {
  std::map<PoolId, PoolTally> tallies;
  for (const StackGroup& group : groups) {
    PoolTally& tally = tallies[group.pool];
    tally.threads += group.count;
    if (!group.activity) continue;
    tally.activities.at(static_cast<std::size_t>(*group.activity)) += group.count;
    if (!group.first().virtual_state && group.first().carries == 0) tally_workers(group, tally);
  }
  return tallies;
}

}  // namespace

std::vector<PoolActivities> count_activities(std::span<const StackGroup> groups,
                                             std::span<const PoolActivities> before, int processors,
                                             bool requests_wait) {
  const PoolActivities none;
  std::vector<PoolActivities> pools;
  for (const auto& [id, tally] : tally_pools(groups)) {
    const auto known = std::ranges::find(before, id, &PoolActivities::pool);
    const PoolActivities& last = known == before.end() ? none : *known;
    PoolActivities pool{
        .pool = id,
        .all_threads = static_cast<int>(std::lround(tally.threads)),
        // A thread that runs has no stack to tell it by.
        .is_event_loop =
            tally.kind == WorkerKind::kNone ? last.is_event_loop : tally.kind == WorkerKind::kEventLoop,
        .workers = tally.kind == WorkerKind::kNone ? 0 : tally.spare + tally.running + tally.waiting};
    for (std::size_t activity = 0; activity < kActivityNames.size(); ++activity) {
      const auto count = static_cast<int>(std::lround(tally.activities[activity]));
      if (count > 0 || last.threads[activity]) pool.threads[activity] = count;
    }
    if (lacks_spare_worker(id, tally, processors, requests_wait)) {
      pool.dumps_without_spare = pool.all_threads > last.all_threads ? 1 : last.dumps_without_spare + 1;
    }
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace jvmpulse
