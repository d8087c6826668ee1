#include "collectors/stacks/crowds.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "collectors/stacks/known_frames.h"
#include "collectors/stacks/own_code.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostCrowds = 64;

// What over half of the threads have in common, if anything.
template <typename Value, typename Of>
Value shared_by_most(const std::vector<const ThreadStack*>& threads, Of value_of) {
  std::map<Value, std::size_t> counts;
  for (const ThreadStack* thread : threads) {
    Value value = value_of(*thread);
    if (2 * ++counts[value] > threads.size()) return value;
  }
  return {};
}

SeenCrowd crowd_like(const StackGroup& group, const StackFrame* frame) {
  SeenCrowd seen;
  Crowd& crowd = seen.crowd;
  crowd.pool = group.pool;
  crowd.activity = *group.activity;
  if (frame == nullptr) return seen;
  const JavaStack& stack = *group.first().stack;
  crowd.subject = crowd.place = place_of(*frame);
  crowd.is_own_code = is_own_code(*frame->method);
  crowd.io_verb = io_verb_of(stack);
  crowd.awaits_child_process = awaits_child_process(stack);
  if (crowd.activity == Activity::kConnectionPool) crowd.connection_pool = connection_pool_of(stack);
  crowd.is_event_loop = worker_kind_of(stack) == WorkerKind::kEventLoop;
  crowd.serves_requests = serves_requests(stack);
  return seen;
}

// Of the groups that pass `test`, the largest first.
template <typename Test>
std::vector<SeenCrowd> merge_by_place(std::span<const StackGroup> groups, Test test) {
  std::map<std::tuple<PoolId, Activity, std::string>, std::size_t> indices;
  std::vector<SeenCrowd> crowds;
  for (const StackGroup& group : groups) {
    if (group.pool.role != Role::kApp || !group.activity || group.first().carries != 0 || !test(group))
      continue;
    const StackFrame* frame = group.first().stack ? telling_frame(*group.first().stack) : nullptr;
    const auto [entry, is_new] =
        indices.try_emplace({group.pool, *group.activity, frame ? place_of(*frame) : ""}, crowds.size());
    if (is_new) crowds.push_back(crowd_like(group, frame));
    SeenCrowd& seen = crowds[entry->second];
    seen.crowd.threads += static_cast<int>(std::lround(group.count));
    seen.threads.insert(seen.threads.end(), group.threads.begin(), group.threads.end());
  }
  for (auto& [crowd, threads] : crowds) {
    crowd.peer = shared_by_most<std::string>(threads, [](const ThreadStack& thread) { return thread.peer; });
    if (crowd.activity != Activity::kLock) continue;
    crowd.lock_type = shared_by_most<std::string>(threads, [](const ThreadStack& thread) {
      return thread.waits_for ? thread.waits_for->lock.type : "";
    });
    crowd.awaits_initialiser = shared_by_most<bool>(threads, [](const ThreadStack& thread) {
      return thread.waits_for && thread.waits_for->kind == LockWait::Kind::kClassInitialiser;
    });
  }
  std::ranges::stable_sort(crowds, std::greater(), [](const SeenCrowd& seen) { return seen.crowd.threads; });
  return crowds;
}

struct SeenHolders {
  Holders::Kind kind;
  SeenCrowd group;
  int threads = 0;
};

class HolderSearch {
 public:
  HolderSearch(std::span<const StackGroup> groups, std::span<const PoolActivities> pools)
      : groups_(groups), pools_(pools) {}

  std::optional<SeenHolders> of(const SeenCrowd& waiters) const {
    switch (waiters.crowd.activity) {
      case Activity::kLock:
        return of_lock(waiters);
      case Activity::kConnectionPool:
        return of_connections(waiters.crowd);
      case Activity::kTask:
        return of_workers(waiters);
      default:
        return std::nullopt;
    }
  }

 private:
  template <typename Test>
  static std::optional<SeenHolders> largest(Holders::Kind kind, std::span<const StackGroup> groups,
                                            Test test) {
    std::vector<SeenCrowd> crowds = merge_by_place(groups, test);
    if (crowds.empty()) return std::nullopt;
    int threads = 0;
    for (const SeenCrowd& seen : crowds) threads += seen.crowd.threads;
    return SeenHolders{kind, std::move(crowds.front()), threads};
  }

  std::optional<SeenHolders> of_lock(const SeenCrowd& waiters) const {
    const auto owner = shared_by_most<std::optional<std::int64_t>>(
        waiters.threads,
        [](const ThreadStack& thread) { return thread.waits_for ? thread.waits_for->owner : std::nullopt; });
    if (!owner) return std::nullopt;
    for (const StackGroup& group : groups_) {
      const auto found = std::ranges::find(group.threads, *owner, &ThreadStack::java_id);
      if (found == group.threads.end()) continue;
      const StackGroup alone{group.pool, group.activity, {*found}, 1};
      return largest(Holders::Kind::kOfLock, {&alone, 1}, [](const StackGroup&) { return true; });
    }
    return std::nullopt;
  }

  std::optional<SeenHolders> of_connections(const Crowd& waiters) const {
    using enum Holders::Kind;
    const auto that = [&](bool (*does)(std::string_view, const JavaStack&)) {
      return [&waiters, does](const StackGroup& group) {
        return group.activity != Activity::kConnectionPool && group.first().stack &&
               does(waiters.connection_pool, *group.first().stack);
      };
    };
    if (auto users = largest(kOfConnections, groups_, that(uses_connection_of))) return users;
    if (auto openers = largest(kOpeningConnections, groups_, that(opens_connection_of))) return openers;
    // Under load some thread is always on its way to the pool, so one that runs counts only over several
    // dumps.
    return largest(kMaybeOfConnections, groups_, [&](const StackGroup& group) {
      return group.pool == waiters.pool && group.activity != Activity::kConnectionPool &&
             group.activity != Activity::kIdle && group.activity != Activity::kRunning;
    });
  }

  // Nothing links a future to the pool that should complete it, so this is sure only of one that is starved.
  std::optional<SeenHolders> of_workers(const SeenCrowd& waiters) const {
    const auto& stack = waiters.threads.front()->stack;
    if (!stack || !awaits_fork_join(*stack)) return std::nullopt;
    return largest(Holders::Kind::kOfWorkers, groups_, [&](const StackGroup& group) {
      const auto pool = std::ranges::find(pools_, group.pool, &PoolActivities::pool);
      return pool != pools_.end() && pool->dumps_without_spare > 0 && group.activity != Activity::kTask &&
             group.first().stack && worker_kind_of(*group.first().stack) == WorkerKind::kForkJoin;
    });
  }

  std::span<const StackGroup> groups_;
  std::span<const PoolActivities> pools_;
};

// In a convoy, the holder has come through the method in which the others wait. That method is the steadier
// name for the trouble.
bool are_elsewhere(const SeenHolders& holders, const SeenCrowd& waiters) {
  if (!holders.group.crowd.is_own_code || holders.kind == Holders::Kind::kMaybeOfConnections) return false;
  if (!waiters.crowd.is_own_code) return true;
  const JavaMethod& method = *first_own_frame(*waiters.threads.front()->stack)->method;
  return std::ranges::none_of(*holders.group.threads.front()->stack, [&](const StackFrame& frame) {
    return frame.method->name == method.name && frame.method->class_name == method.class_name;
  });
}

bool run_code_of_awaited_class(const SeenCrowd& waiters) {
  const auto& stack = waiters.threads.front()->stack;
  return waiters.crowd.awaits_initialiser && stack &&
         std::ranges::any_of(*stack, [&](const StackFrame& frame) {
           const std::string& name = frame.method->class_name;
           return name == waiters.crowd.lock_type || name.starts_with(waiters.crowd.lock_type + '$');
         });
}

}  // namespace

std::vector<SeenCrowd> find_crowds(std::span<const StackGroup> groups,
                                   std::span<const PoolActivities> pools) {
  std::vector<SeenCrowd> crowds =
      merge_by_place(groups, [](const StackGroup& group) { return group.activity != Activity::kIdle; });
  if (crowds.size() > kMostCrowds) {
    // One blocked event loop matters more than many threads that sleep.
    std::stable_partition(crowds.begin() + kMostCrowds / 2, crowds.end(), [](const SeenCrowd& seen) {
      return seen.crowd.blocks_event_loop() || seen.crowd.activity == Activity::kConnectionPool;
    });
    crowds.resize(kMostCrowds);
  }
  const HolderSearch search(groups, pools);
  for (SeenCrowd& seen : crowds) {
    const auto pool = std::ranges::find(pools, seen.crowd.pool, &PoolActivities::pool);
    seen.crowd.pool_threads = std::max(seen.crowd.threads, pool == pools.end() ? 0 : pool->all_threads);
    const auto holders = search.of(seen);
    if (!holders) continue;
    seen.crowd.holders = {holders->kind, static_cast<const ThreadsAt&>(holders->group.crowd),
                          holders->threads};
    seen.crowd.may_block_initialiser =
        holders->group.crowd.activity == Activity::kTask && run_code_of_awaited_class(seen);
    if (are_elsewhere(*holders, seen)) seen.crowd.subject = holders->group.crowd.place;
  }
  return crowds;
}

}  // namespace jvmpulse
