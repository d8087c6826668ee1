#include "collectors/threads/java_threads_collector.h"

#include <algorithm>

#include "collectors/threads/thread_pools.h"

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

void use_shown_name(ThreadLabel& thread, const std::optional<ThreadFigures>& threads) {
  if (threads && threads->named.contains(thread.tid)) {
    thread.name = threads->named.at(thread.tid).name;
  } else {
    thread.name = thread_name_of(thread.name).shown.text;
  }
}

int count_deadlocked(const JavaThreads& threads, const std::optional<StackFigures>& stacks) {
  const auto count = [](const auto& deadlocks) {
    std::size_t sum = 0;
    for (const auto& deadlock : deadlocks) sum += deadlock.links.size();
    return static_cast<int>(sum);
  };
  // A dump also finds those of class initialisers and of virtual threads.
  return std::max(count(threads.deadlocks), stacks ? count(stacks->dump->deadlocks) : 0);
}

LockFigures lock_figures_of(const JavaThreads& threads, const Figures& figures) {
  const std::optional<ThreadFigures>& named = figures.threads;
  LockFigures locks{.deadlocks = threads.deadlocks,
                    .unchecked = threads.unchecked,
                    .most_contended = threads.most_contended};
  for (Deadlock& deadlock : locks.deadlocks) {
    for (Deadlock::Link& link : deadlock.links) use_shown_name(link.thread, named);
  }
  if (locks.most_contended && locks.most_contended->holder)
    use_shown_name(*locks.most_contended->holder, named);
  const int deadlocked = count_deadlocked(threads, figures.stacks);
  if (deadlocked > 0 || !threads.unchecked) locks.deadlocked_threads = deadlocked;
  return locks;
}

class JavaThreadsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.hotspot) return facts.hotspot.problem();
    if (!facts.hotspot->threads) return facts.hotspot->threads.problem();
    const LockFigures& locks = figures.locks.emplace(lock_figures_of(*facts.hotspot->threads, figures));
    figures.is_in_doubt |= facts.hotspot->threads->has_young_chain;
    report.add(kDeadlockedThreads, locks.deadlocked_threads);
    if (!figures.threads) return State::warming_up();

    for (const PoolFigures& pool : figures.threads->pools) {
      if (pool.java) report_java_pool(pool, report);
    }
    if (const auto& lock = locks.most_contended) {
      const std::string holder =
          lock->holder ? exported_pool_of(*lock->holder, *figures.threads, settings).name : "";
      report.add(kContendedLockWaiters, lock->waiters, {lock->type, holder});
    }
    return locks.unchecked ? *locks.unchecked : State::ok();
  }
};

}  // namespace

Plugin java_threads_plugin() {
  return {.name = "java_threads",
          .summary = "Java states, lock waits and allocation by pool, and deadlocks.",
          .sources = {&Facts::hotspot},
          .needs = {&Figures::threads, &Figures::stacks},
          .gives = {&Figures::locks},
          .metrics = {&kThreadStates, &kThreadBlockedSeconds, &kThreadAllocatedBytes, &kDeadlockedThreads,
                      &kContendedLockWaiters},
          .make = make_collector<JavaThreadsCollector>};
}

}  // namespace jvmpulse
