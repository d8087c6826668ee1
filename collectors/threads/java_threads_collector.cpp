#include "collectors/threads/java_threads_collector.h"

#include <fmt/core.h>

namespace jvmpulse {
namespace {

void report_java_pool(const PoolFigures& pool, Report& report) {
  const std::string_view role = name_of(pool.role);
  for (std::size_t state = 0; state < kJavaStateNames.size(); ++state) {
    const int count = pool.java->states[state];
    if (count == 0 && static_cast<JavaState>(state) == JavaState::kUnknown) continue;
    report.add(kThreadStates, count, {role, pool.name, kJavaStateNames[state]});
  }
  report.add(kThreadBlockedSeconds, pool.java->blocked_seconds, {role, pool.name});
  report.add(kThreadAllocatedBytes, pool.java->allocated_bytes, {role, pool.name});
}

LockFigures lock_figures_of(const JavaThreads& threads) {
  LockFigures locks{.deadlocks = threads.deadlocks, .most_contended = threads.most_contended};
  int deadlocked = 0;
  for (const Deadlock& deadlock : threads.deadlocks) deadlocked += static_cast<int>(deadlock.links.size());
  if (deadlocked > 0 || threads.unread == 0) locks.deadlocked_threads = deadlocked;
  return locks;
}

class JavaThreadsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.hotspot) return facts.hotspot.problem();
    if (!facts.hotspot->threads) return facts.hotspot->threads.problem();
    const LockFigures& locks = figures.locks.emplace(lock_figures_of(*facts.hotspot->threads));
    report.add(kDeadlockedThreads, locks.deadlocked_threads);
    if (!figures.threads) return State::warming_up();

    for (const PoolFigures& pool : figures.threads->pools) {
      if (pool.java) report_java_pool(pool, report);
    }
    if (const auto& lock = locks.most_contended) {
      const std::string holder =
          lock->holder ? exported_pool_of(lock->holder->name, *figures.threads, settings).name : "";
      report.add(kContendedLockWaiters, lock->waiters, {lock->type, holder});
    }
    if (const int unread = facts.hotspot->threads->unread) {
      return Problem{Reason::kObjectsMoving,
                     fmt::format("the state or lock of {} threads cannot be read", unread)};
    }
    return State::ok();
  }
};

}  // namespace

Plugin java_threads_plugin() {
  return {.name = "java_threads",
          .summary = "Java states, lock waits and allocation by pool, and deadlocks. Takes --read-memory.",
          .sources = {&Facts::hotspot},
          .needs = {&Figures::threads},
          .gives = {&Figures::locks},
          .metrics = {&kThreadStates, &kThreadBlockedSeconds, &kThreadAllocatedBytes, &kDeadlockedThreads,
                      &kContendedLockWaiters},
          .make = make_collector<JavaThreadsCollector>};
}

}  // namespace jvmpulse
