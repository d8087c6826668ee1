// Threads that wait for each other.

#include <fmt/format.h>

#include <algorithm>

#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kDeadlocksCheck{"deadlocks", "deadlocks"};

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

Answer judge_deadlock(const Facts& facts, const Figures& figures) {
  constexpr std::size_t kMostCyclesTold = 3;
  if (!figures.locks) return facts.hotspot ? unknown_from(facts.hotspot->threads) : facts.hotspot.problem();
  if (!figures.locks->deadlocked_threads)
    return Problem{Reason::kObjectsMoving, "some threads' locks cannot be read"};
  if (figures.locks->deadlocks.empty()) return Answer::clear();
  const auto& deadlocks = figures.locks->deadlocks;
  std::string evidence = describe_cycle(deadlocks.front());
  for (std::size_t index = 1; index < std::min(deadlocks.size(), kMostCyclesTold); ++index) {
    evidence += ' ';
    evidence += describe_cycle(deadlocks[index]);
  }
  if (deadlocks.size() > kMostCyclesTold)
    evidence += fmt::format(" There are {} cycles in all.", deadlocks.size());
  return Diagnosis{evidence,
                   "Save a thread dump (`jcmd PID Thread.print`) for the developers, then restart the JVM: a "
                   "deadlock does not end by itself.",
                   deadlocks.front().links.front().lock_type};
}

}  // namespace

std::string a_lock_of(const std::string& type) {
  // The JDK's locks are known by their inner classes, such as ReentrantLock$NonfairSync.
  constexpr std::string_view kJdkLocks = "java.util.concurrent.locks.";
  if (type.starts_with(kJdkLocks))
    return "a " + type.substr(kJdkLocks.size(), type.find('$') - kJdkLocks.size());
  return type.empty() ? "a lock" : "the lock of a " + type;
}

std::vector<Rule> deadlock_rules() {
  return {
      {.name = "deadlock",
       .title = "Threads are deadlocked",
       .severity = Severity::kCritical,
       .check = kDeadlocksCheck,
       .meaning = "Threads wait for locks that they hold against each other. The subject is the class of one "
                  "of the locks.",
       .advice = "Save a thread dump for the developers, then restart the JVM.",
       .sources = {&Facts::hotspot},
       .needs = {&Figures::locks},
       .judge = judge_deadlock,
       .timing = Timing::kAtOnce},
  };
}

}  // namespace jvmpulse
