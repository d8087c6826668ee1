#include "findings/places.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "base/format.h"
#include "collectors/stacks/stack_groups.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

// In the plural.
std::string what_they_do(const ThreadsAt& threads) {
  if (threads.awaits_child_process) return "wait for a child process";
  const std::string_view verb = threads.io_verb.empty() ? "wait on" : threads.io_verb;
  switch (threads.activity) {
    case Activity::kIdle:
      return "wait for work";
    case Activity::kRunning:
      return "run";
    case Activity::kLock:
      return "wait for " + (threads.awaits_initialiser ? "the initialiser of " + threads.lock_type
                                                       : a_lock_of(threads.lock_type));
    case Activity::kSocket:
      return fmt::format("{} a socket{}{}", verb, threads.peer.empty() ? "" : " to ", threads.peer);
    case Activity::kFile:
      return fmt::format("{} a file or pipe", verb);
    case Activity::kConnectionPool:
      return fmt::format("wait for {} {} connection", threads.connection_pool.starts_with('A') ? "an" : "a",
                         threads.connection_pool);
    case Activity::kTask:
      return "wait for another thread";
    case Activity::kSleep:
      break;
  }
  return "sleep";
}

// "sleeps, at shop.Orders.find:88"
std::string doing_and_place(const ThreadsAt& threads) {
  std::string text = what_they_do(threads);
  if (threads.threads == 1) text.insert(std::min(text.find(' '), text.size()), "s");
  return threads.place.empty() ? text : fmt::format("{}, at {}", text, threads.place);
}

std::string threads_of(const ThreadsAt& group, int count) {
  if (group.pool.name == kVirtualPool)
    return count == 1 ? "a virtual thread" : fmt::format("{} {}", count, kVirtualPool);
  return fmt::format("{} of {}", count == 1 ? "a thread" : counted(count, "thread"), group.pool.name);
}

std::string describe_connections(const Crowd& crowd) {
  using enum Holders::Kind;
  const auto& counts = crowd.connections;
  const bool are_all_taken = counts && counts->in_use >= counts->most;
  std::string borrowed = "Its connections";
  if (counts && counts->most > 1) {
    borrowed = are_all_taken ? fmt::format("All {} connections", counts->in_use)
                             : fmt::format("{} of {} connections", counts->in_use, counts->most);
  }
  if (crowd.are_leaked)
    return borrowed + " are borrowed, but no thread is at work with one: they have leaked.";
  if (!crowd.holders) {
    if (counts && !are_all_taken)
      return fmt::format("Only {} of {} are borrowed.", counts->in_use, counts->most);
    return borrowed +
           " are borrowed, but no call on one is seen: threads keep them during other work, or they leak.";
  }
  const ThreadsAt& group = crowd.holders->largest_group;
  const std::string holders = threads_of(group, group.threads) + ' ' + doing_and_place(group);
  if (crowd.holders->kind == kOpeningConnections)
    return fmt::format("The pool is trying to open one: {}.", holders);
  if (crowd.holders->kind == kMaybeOfConnections) {
    return fmt::format("No thread is in a call on one. They have leaked, or are kept while {}.", holders);
  }
  if (are_all_taken && group.threads == counts->in_use && group.threads > 1) {
    return fmt::format("{} are held by threads that {}.", borrowed, doing_and_place(group));
  }
  if (counts && 2 * crowd.holders->threads < counts->in_use) {
    return fmt::format(
        "{} are borrowed, but calls are under way on only {}, so the rest may have leaked: {}.", borrowed,
        crowd.holders->threads, holders);
  }
  return fmt::format("{} are in use: {}.", borrowed, holders);
}

std::string describe_holders(const Crowd& crowd) {
  if (crowd.activity == Activity::kConnectionPool) return describe_connections(crowd);
  if (!crowd.holders) return "";
  const ThreadsAt& group = crowd.holders->largest_group;
  if (crowd.holders->kind == Holders::Kind::kOfLock) {
    return fmt::format("It is {} by {} that {}.", crowd.awaits_initialiser ? "run" : "held",
                       threads_of(group, 1), doing_and_place(group));
  }
  return fmt::format("A ForkJoinPool has no thread to spare: {} {}.", threads_of(group, group.threads),
                     doing_and_place(group));
}

std::span<const Crowd> fresh_crowds(const Figures& figures) {
  if (!figures.stacks || !figures.stacks->is_fresh) return {};
  return figures.stacks->dump->crowds;
}

// Other threads wait all the time, as consumers and timers do. So it takes some link to the requests.
const Crowd* crowd_behind_requests(const Figures& figures, std::string_view peer) {
  constexpr int kFewestThreads = 4;
  const auto rank = [&](const Crowd& crowd) {
    return std::tuple(crowd.serves_requests || crowd.is_event_loop, !peer.empty() && crowd.peer == peer);
  };
  if (fresh_crowds(figures).empty()) return nullptr;
  // The virtual threads that queue behind these are more, but have done nothing.
  if (const auto& pins = figures.stacks->dump->pinned_carriers; pins && pins->crowd) return &*pins->crowd;
  const Crowd* best = nullptr;
  for (const Crowd& crowd : fresh_crowds(figures)) {
    const auto [is_of_server, waits_for_peer] = rank(crowd);
    const bool fills_pool = 2 * crowd.threads > crowd.pool_threads;
    const bool is_linked =
        is_of_server ? crowd.threads >= kFewestThreads || fills_pool || crowd.has_lasted()
                     : crowd.threads >= kFewestThreads && (waits_for_peer || (peer.empty() && fills_pool));
    if (is_linked && crowd.activity != Activity::kRunning && (best == nullptr || rank(crowd) > rank(*best)))
      best = &crowd;
  }
  return best;
}

Diagnosis blaming(const Runaway& runaway, const Diagnosis& diagnosis) {
  return {diagnosis.evidence + ' ' + describe(runaway), remedy_for(runaway), runaway.at.place,
          diagnosis.severity};
}

Diagnosis blaming(const Crowd& crowd, const Diagnosis& diagnosis, const Figures& figures) {
  const ThreadsAt& cause = crowd.holders ? crowd.holders->largest_group : crowd;
  const bool pipe_is_full = figures.stops && figures.stops->requests && figures.stops->requests->pipe_writer;
  return {diagnosis.evidence + ' ' + describe(crowd),
          pipe_is_full && cause.activity != Activity::kSocket ? std::string(kReadThePipe) : remedy_for(crowd),
          crowd.subject.empty() ? diagnosis.subject : crowd.subject, diagnosis.severity};
}

Diagnosis awaiting_dump(Diagnosis diagnosis, const Facts& facts, const Figures& figures) {
  diagnosis.awaits_place = facts.stacks && (!figures.stacks || !figures.stacks->is_fresh);
  return diagnosis;
}

}  // namespace

std::string capitalised(std::string text) {
  if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

std::string describe(const Crowd& crowd) {
  const std::string who = crowd.pool_threads == 1
                              ? capitalised(threads_of(crowd, 1))
                              : fmt::format("{} of {}", crowd.threads, threads_of(crowd, crowd.pool_threads));
  return joined({fmt::format("{} {}.", who, doing_and_place(crowd)), describe_holders(crowd)}, " ");
}

std::string describe(const Runaway& runaway) {
  return fmt::format(
      "{} of {} {} neither rested nor allocated for at least {}, on {:.2f} cores. At least {:.0f}% of that "
      "time goes "
      "to {}{}.",
      runaway.threads == 1 ? "A thread" : counted(runaway.threads, "thread"), runaway.pool,
      runaway.threads == 1 ? "has" : "have", time_span(runaway.seconds), runaway.cores,
      std::floor(100 * runaway.at.share), runaway.at.in_regex ? "a regular expression, at " : "",
      runaway.at.place);
}

std::string remedy_for(const Crowd& crowd) {
  constexpr std::string_view kSeeAll = " `jvmpulse threads PID` has the stacks.";
  const std::string& peer = crowd.holders ? crowd.holders->largest_group.peer : crowd.peer;
  std::string remedy = "Find why they wait there, and give the wait a timeout.";
  if (crowd.is_event_loop) {
    remedy = "Move that call to a pool of workers: every connection of a blocked loop waits with it.";
  } else if (crowd.are_leaked) {
    remedy =
        "Restart the JVM to get the connections back, and find the code that borrows one and does not close "
        "it.";
  } else if (!peer.empty()) {
    remedy = fmt::format("Look at the service at {}, and give the calls to it a timeout.", peer);
  } else if (crowd.activity == Activity::kConnectionPool) {
    remedy = "Shorten the work that holds the connections, or enlarge the pool if the backend has room.";
  } else if (crowd.awaits_initialiser) {
    remedy = "Move the slow work out of the class's static initialiser.";
  } else if (crowd.activity == Activity::kLock) {
    remedy = "Move the slow work out of the lock: more threads would only wait as well.";
  } else if (crowd.holders) {
    remedy = "Give work that blocks an executor of its own, in place of the ForkJoinPool.";
  } else if (crowd.activity == Activity::kSocket) {
    remedy = "Find the slow backend, and give the calls to it a timeout.";
  }
  return remedy + std::string(kSeeAll);
}

std::string remedy_for(const Runaway& runaway) {
  return fmt::format(
      "Unless it is meant to compute for so long, {}, and restart the JVM: more CPU will not end it. "
      "`jvmpulse profile "
      "PID` has the stacks.",
      runaway.at.in_regex ? "rewrite the expression so that it does not backtrack" : "fix the loop");
}

const Crowd* leading_crowd(std::string_view pool, const Figures& figures) {
  const auto crowds = fresh_crowds(figures);
  const auto found =
      std::ranges::find_if(crowds, [&](const Crowd& crowd) { return crowd.pool.name == pool; });
  return found == crowds.end() ? nullptr : &*found;
}

const Runaway* runaway_of(const Figures& figures) {
  if (!figures.hot_code || !figures.hot_code->runaway) return nullptr;
  const std::optional<Runaway>& runaway = *figures.hot_code->runaway;
  return runaway ? &*runaway : nullptr;
}

const HotPlace* hot_place_of(int tid, const Figures& figures) {
  if (!figures.hot_code) return nullptr;
  const auto& places = figures.hot_code->places;
  const auto found = std::ranges::find(places, tid, &HotPlace::tid);
  return found != places.end() && found->share >= 0.5 ? &*found : nullptr;
}

Diagnosis with_place_in(std::string_view pool, Diagnosis diagnosis, const Facts& facts,
                        const Figures& figures) {
  const Crowd* crowd = leading_crowd(pool, figures);
  if (crowd != nullptr && crowd->activity != Activity::kRunning) return blaming(*crowd, diagnosis, figures);
  if (const Runaway* runaway = runaway_of(figures); runaway && runaway->pool == pool) {
    return blaming(*runaway, diagnosis);
  }
  return awaiting_dump(std::move(diagnosis), facts, figures);
}

Diagnosis with_cause(Diagnosis diagnosis, const Facts& facts, const Figures& figures, std::string_view peer) {
  if (const Crowd* crowd = crowd_behind_requests(figures, peer)) return blaming(*crowd, diagnosis, figures);
  if (const Runaway* runaway = runaway_of(figures); runaway && runaway->at.serves_requests) {
    return blaming(*runaway, diagnosis);
  }
  return awaiting_dump(std::move(diagnosis), facts, figures);
}

}  // namespace jvmpulse
