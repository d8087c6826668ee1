#include <fmt/format.h>

#include <algorithm>

#include "findings/rules.h"

namespace jvmpulse {
namespace {

std::string a_lock_of(const std::string& type) {
  // The JDK's locks are known by their inner classes, such as ReentrantLock$NonfairSync.
  constexpr std::string_view kJdkLocks = "java.util.concurrent.locks.";
  if (type.starts_with(kJdkLocks))
    return "a " + type.substr(kJdkLocks.size(), type.find('$') - kJdkLocks.size());
  return type.empty() ? "a lock" : "the lock of a " + type;
}

std::string describe_cycle(const Deadlock& deadlock) {
  constexpr std::size_t kMostLinksTold = 6;
  const auto& links = deadlock.links;
  std::string text = fmt::format("\"{}\"", links.front().thread.name);
  for (std::size_t index = 0; index < std::min(links.size(), kMostLinksTold); ++index) {
    text += fmt::format("{} waits for {} held by \"{}\"", index == 0 ? "" : ", which",
                        a_lock_of(links[index].lock_type), links[(index + 1) % links.size()].thread.name);
  }
  if (links.size() > kMostLinksTold) text += fmt::format(", and so on through {} threads", links.size());
  return text + ".";
}

// What most of a saturated pool's threads are doing tells where to look.
Diagnosis what_holds_up(const PoolFigures& pool, const Figures& figures) {
  const int threads = pool.threads.value_or(0);
  if (2 * pool.java->lock_waiters > threads) {
    std::string evidence = fmt::format("{} wait for a lock.", pool.java->lock_waiters);
    if (const auto lock = figures.locks ? figures.locks->most_contended : std::nullopt) {
      evidence += fmt::format(" The most contended is {}{}.", a_lock_of(lock->type),
                              lock->holder ? fmt::format(", held by \"{}\"", lock->holder->name) : "");
    }
    return {evidence, "Find what the lock's holder is doing: more threads would only wait as well."};
  }
  const double cores = pool.cores.value_or(0);
  const double available = figures.entitlement ? figures.entitlement->cores : threads;
  if (2 * cores > std::min<double>(threads, available)) {
    return {fmt::format("They use {:.2f} cores.", cores), "Give it more CPU or more replicas, or less work."};
  }
  return {
      fmt::format("They use only {:.2f} cores, so they wait for something else, such as a backend.", cores),
      "Find the slow backend, and give the calls to it a timeout."};
}

}  // namespace

std::optional<Diagnosis> diagnose_deadlock(const Figures& figures) {
  constexpr std::size_t kMostCyclesTold = 3;
  if (!figures.locks || figures.locks->deadlocks.empty()) return std::nullopt;
  const auto& deadlocks = figures.locks->deadlocks;
  std::string evidence = describe_cycle(deadlocks.front());
  for (std::size_t index = 1; index < std::min(deadlocks.size(), kMostCyclesTold); ++index) {
    evidence += ' ';
    evidence += describe_cycle(deadlocks[index]);
  }
  if (deadlocks.size() > kMostCyclesTold)
    evidence += fmt::format(" There are {} cycles in all.", deadlocks.size());
  return Diagnosis{evidence,
                   "Save a thread dump (jcmd PID Thread.print) for the developers, then restart the JVM: a "
                   "deadlock does not end by itself."};
}

std::optional<Diagnosis> diagnose_saturated_pool(const Figures& figures) {
  constexpr double kLeastSaturatedShare = 0.8;
  if (!figures.pool_load || figures.pool_load->saturated.empty() || !figures.threads) return std::nullopt;
  const SaturatedPool& saturated = figures.pool_load->saturated.front();
  const auto& pools = figures.threads->pools;
  const auto pool = std::find_if(pools.begin(), pools.end(), [&](const PoolFigures& each) {
    return each.java && each.role == saturated.pool.role && each.name == saturated.pool.name;
  });
  if (saturated.share < kLeastSaturatedShare || pool == pools.end()) return std::nullopt;

  Diagnosis diagnosis = what_holds_up(*pool, figures);
  diagnosis.evidence =
      fmt::format("Pool \"{}\" has no thread to spare: {} of {} are taken{}. {}", pool->name,
                  saturated.threads, saturated.threads,
                  saturated.queued > 0 ? fmt::format(", and its queue holds {}", *saturated.queued) : "",
                  diagnosis.evidence);
  return diagnosis;
}

}  // namespace jvmpulse
