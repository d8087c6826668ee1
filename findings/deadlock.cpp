// Threads that wait for each other.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/format.h"
#include "findings/families.h"
#include "findings/places.h"

namespace jvmpulse {
namespace {

constexpr Check kDeadlocksCheck{"deadlocks", "deadlocks"};

// One thread of a cycle.
struct CycleLink {
  std::string thread;  // as it stands in a sentence
  std::string awaits;
  std::string place;
};
using Cycle = std::vector<CycleLink>;

Cycle cycle_of(const Deadlock& deadlock) {
  Cycle cycle;
  for (const Deadlock::Link& link : deadlock.links) {
    cycle.push_back({fmt::format("\"{}\"", link.thread.name), a_lock_of(link.lock_type) + " held by", ""});
  }
  return cycle;
}

std::string name_in_cycle(const StackDeadlock::Link& link, const std::optional<LockFigures>& locks) {
  if (!link.tid) return "a virtual thread";
  for (const Deadlock& deadlock : locks ? std::span(locks->deadlocks) : std::span<const Deadlock>()) {
    for (const Deadlock::Link& known : deadlock.links) {
      if (known.thread.tid == link.tid) return fmt::format("\"{}\"", known.thread.name);
    }
  }
  return fmt::format("\"{}\"", link.pool);
}

std::string awaited_by(const StackDeadlock::Link& link) {
  using Awaits = StackDeadlock::Link::Awaits;
  if (link.awaits == Awaits::kTask) return "a task of";
  return link.awaits == Awaits::kInitialiser ? fmt::format("the initialiser of {}, run by", link.lock_type)
                                             : a_lock_of(link.lock_type) + " held by";
}

// Threads of one name are numbered.
Cycle cycle_of(const StackDeadlock& deadlock, const std::optional<LockFigures>& locks) {
  Cycle cycle;
  std::map<std::string, int> namesakes;
  for (const StackDeadlock::Link& link : deadlock.links) {
    cycle.push_back({name_in_cycle(link, locks), awaited_by(link), link.place});
    ++namesakes[cycle.back().thread];
  }
  for (std::size_t index = 0; index < cycle.size(); ++index) {
    if (namesakes[cycle[index].thread] > 1) cycle[index].thread += fmt::format(" ({})", index + 1);
  }
  return cycle;
}

std::string describe_cycle(const Cycle& links) {
  constexpr std::size_t kMostLinksTold = 6;
  std::string text = capitalised(links.front().thread);
  std::vector<std::string> places;
  for (std::size_t index = 0; index < std::min(links.size(), kMostLinksTold); ++index) {
    text += fmt::format("{} waits for {} {}", index == 0 ? "" : ", which", links[index].awaits,
                        links[(index + 1) % links.size()].thread);
    if (std::ranges::find(places, links[index].place) == places.end()) places.push_back(links[index].place);
  }
  if (links.size() > kMostLinksTold) text += fmt::format(", and so on through {} threads", links.size());
  const std::string where = joined(places);
  return where.empty() ? text + "." : fmt::format("{}. They wait at {}.", text, where);
}

Diagnosis diagnose_cycles(const std::vector<Cycle>& cycles, std::string subject) {
  constexpr std::size_t kMostCyclesTold = 3;
  std::vector<std::string> sentences;
  for (std::size_t index = 0; index < std::min(cycles.size(), kMostCyclesTold); ++index) {
    sentences.push_back(describe_cycle(cycles[index]));
  }
  if (cycles.size() > kMostCyclesTold)
    sentences.push_back(fmt::format("There are {} cycles in all.", cycles.size()));
  return {
      joined(sentences, " "),
      "Save a thread dump (`jvmpulse threads PID`) for the developers, then restart the JVM: a deadlock does "
      "not end by itself.",
      std::move(subject)};
}

Answer judge_deadlock(const Facts& facts, const Figures& figures) {
  std::vector<Cycle> cycles;
  if (figures.stacks && !figures.stacks->dump->deadlocks.empty()) {
    const std::vector<StackDeadlock>& deadlocks = figures.stacks->dump->deadlocks;
    for (const StackDeadlock& deadlock : deadlocks) cycles.push_back(cycle_of(deadlock, figures.locks));
    const StackDeadlock::Link& first = deadlocks.front().links.front();
    return diagnose_cycles(cycles, first.place.empty() ? first.lock_type : first.place);
  }
  if (!figures.locks) return facts.hotspot ? unknown_from(facts.hotspot->threads) : facts.hotspot.problem();
  if (const auto& deadlocks = figures.locks->deadlocks; !deadlocks.empty()) {
    for (const Deadlock& deadlock : deadlocks) cycles.push_back(cycle_of(deadlock));
    Diagnosis diagnosis = diagnose_cycles(cycles, deadlocks.front().links.front().lock_type);
    diagnosis.awaits_place = static_cast<bool>(facts.stacks);
    return diagnosis;
  }
  if (!figures.locks->deadlocked_threads)
    return figures.locks->unchecked.value_or(
        Problem{Reason::kObjectsMoving, "some threads' locks cannot be read"});
  // Only a dump shows the deadlocks of class initialisers.
  if (!figures.stacks) return unknown_from(facts.stacks);
  const bool has_sign = std::ranges::any_of(figures.stacks->dump->crowds, &Crowd::may_block_initialiser);
  return has_sign ? Answer::unconfirmed() : Answer::clear();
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
       .meaning = "Threads, also virtual ones, wait for locks or class initialisers that they hold against "
                  "each other. The subject is the place of one of them, or else the class of its lock.",
       .advice = "Save a thread dump for the developers, then restart the JVM.",
       .sources = {&Facts::hotspot, &Facts::stacks},
       .needs = {&Figures::locks, &Figures::stacks},
       .judge = judge_deadlock,
       .timing = Timing::kAtOnce,
       .looks = Looks::kAtStacks},
  };
}

}  // namespace jvmpulse
