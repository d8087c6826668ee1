// Threads that wait where they must not, as only their stacks show.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "findings/families.h"
#include "findings/places.h"

namespace jvmpulse {
namespace {

constexpr Check kBlockingCheck{"blocking", "event loops and connection pools"};
constexpr Check kVirtualThreadsCheck{"virtual_threads", "virtual threads"};

// In a healthy JVM, one dump may catch any thread anywhere. It takes a second to cast doubt.
Answer doubt_unless_glimpsed(int dumps, const DumpFigures& dump) {
  return dumps > 1 || dump.is_first ? Answer::unconfirmed() : Answer::clear();
}

// Finds the first crowd that passes `test` and has lasted. It is critical if any such crowd is.
template <typename Test, typename IsCritical>
Answer judge_crowds(const Facts& facts, const Figures& figures, Test test, IsCritical is_critical) {
  if (!figures.stacks) return unknown_from(facts.stacks, facts.threads);
  const DumpFigures& dump = *figures.stacks->dump;
  std::optional<Diagnosis> diagnosis;
  int most_dumps = 0;
  for (const Crowd& crowd : dump.crowds) {
    if (!test(crowd)) continue;
    most_dumps = std::max(most_dumps, crowd.dumps);
    if (!crowd.has_lasted()) continue;
    if (!diagnosis) {
      diagnosis = {
          fmt::format("{} It has been so for at least {}.", describe(crowd), time_span(crowd.seconds)),
          remedy_for(crowd), crowd.subject, Severity::kWarning};
    }
    if (is_critical(crowd)) diagnosis->severity = Severity::kCritical;
  }
  if (diagnosis || most_dumps == 0) return diagnosis;
  return doubt_unless_glimpsed(most_dumps, dump);
}

Answer judge_event_loop_blocked(const Facts& facts, const Figures& figures) {
  return judge_crowds(
      facts, figures, [](const Crowd& crowd) { return crowd.blocks_event_loop(); },
      [&](const Crowd& crowd) { return crowd.stands_still() || go_unanswered(figures); });
}

// The workers of a batch job may well queue for connections.
Answer judge_connection_pool_exhausted(const Facts& facts, const Figures& figures) {
  return judge_crowds(
      facts, figures, [](const Crowd& crowd) { return crowd.activity == Activity::kConnectionPool; },
      [&](const Crowd& crowd) {
        return go_unanswered(figures) ||
               (crowd.stands_still() && (crowd.serves_requests || crowd.are_leaked));
      });
}

Diagnosis diagnose_pins(const PinnedCarriers& pins) {
  constexpr double kLongStandstill = 9.5;
  const bool stands_still =
      pins.all_pinned_seconds >= kLongStandstill && pins.crowd && pins.crowd->stands_still();
  return {
      joined({fmt::format("For at least {}, {} of {} have been pinned, with {} in the queue.",
                          time_span(pins.seconds), pins.pinned, counted(pins.carriers, "carrier"),
                          counted(pins.queued, "virtual thread")),
              pins.crowd ? describe(*pins.crowd) : ""},
             " "),
      "Do not wait inside a class initialiser or native code, nor before JDK 24 inside synchronized: use a "
      "ReentrantLock. `jvmpulse threads PID` has the stacks.",
      pins.crowd ? pins.crowd->subject : "", stands_still ? Severity::kCritical : Severity::kWarning};
}

Answer judge_virtual_threads_stuck(const Facts& facts, const Figures& figures) {
  if (!figures.stacks) return unknown_from(facts.stacks, facts.threads);
  const DumpFigures& dump = *figures.stacks->dump;
  if (dump.virtual_threads_unread) return *dump.virtual_threads_unread;
  const auto& pins = dump.pinned_carriers;
  const auto& pile = dump.virtual_pile;
  std::optional<Diagnosis> diagnosis;
  if (pins && pins->has_lasted()) {
    diagnosis = diagnose_pins(*pins);
  } else if (pile && pile->is_stuck) {
    diagnosis = {fmt::format("{} They have piled up for at least {}.", describe(pile->crowd),
                             time_span(pile->seconds)),
                 remedy_for(pile->crowd), pile->crowd.subject, Severity::kWarning};
  } else {
    return pile ? Answer::unconfirmed() : pins ? doubt_unless_glimpsed(pins->dumps, dump) : Answer::clear();
  }
  if (go_unanswered(figures) || (pile && pile->is_stuck && pile->crowd.serves_requests)) {
    diagnosis->severity = Severity::kCritical;
  }
  return diagnosis;
}

}  // namespace

std::vector<Rule> blocking_rules() {
  return {
      {.name = "event_loop_blocked",
       .title = "An event loop is blocked",
       .severity = Severity::kCritical,
       .check = kBlockingCheck,
       .meaning =
           "An event loop of Netty or Undertow has waited in one place for 5 s, or was there in each dump "
           "for "
           "10 s. It is a warning until one has not run for 10 s, or requests go unanswered. The subject is "
           "that place.",
       .advice = "Move the call that blocks to a pool of workers.",
       .sources = {&Facts::stacks, &Facts::threads},
       .needs = {&Figures::stacks, &Figures::stops},
       .judge = judge_event_loop_blocked},
      {.name = "connection_pool_exhausted",
       .title = "Threads wait for a pool's connections",
       .severity = Severity::kCritical,
       .check = kBlockingCheck,
       .meaning =
           "A thread has waited 5 s for a connection of HikariCP, DBCP, Commons Pool or Apache HttpClient, "
           "or some did in "
           "each dump for 10 s. It is a warning until a request has waited 10 s or goes unanswered, or the "
           "connections have leaked. The subject is the place of those that hold the connections, or else of "
           "those that wait.",
       .advice = "Shorten the work that holds the connections, or close those that leak.",
       .sources = {&Facts::stacks, &Facts::threads},
       .needs = {&Figures::stacks, &Figures::stops},
       .judge = judge_connection_pool_exhausted},
      {.name = "virtual_threads_stuck",
       .title = "Virtual threads are stuck",
       .severity = Severity::kCritical,
       .check = kVirtualThreadsCheck,
       .meaning =
           "For 5 s half of the carriers have been pinned while virtual threads queue, or for 10 s a hundred "
           "have waited for one backend. It is a warning until all carriers have stood still for 10 s, or "
           "requests are held up. The subject is their place.",
       .advice = "Look at that backend, or do not wait where a virtual thread is pinned.",
       .sources = {&Facts::stacks, &Facts::threads},
       .needs = {&Figures::stacks, &Figures::stops},
       .judge = judge_virtual_threads_stuck},
  };
}

}  // namespace jvmpulse
