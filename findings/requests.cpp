// A server that leaves its clients waiting.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/format.h"
#include "findings/families.h"
#include "findings/places.h"

namespace jvmpulse {
namespace {

constexpr Check kConnectionsCheck{"connections", "waiting connections"};
constexpr Check kStuckPoolsCheck{"stuck_pools", "stuck pools"};
constexpr Check kPoolsCheck{"pools", "saturated pools"};
constexpr std::string_view kSeeWhatTheyWaitFor =
    "See what the workers wait for, with `jvmpulse threads PID`.";

std::string look_at_peer(const std::string& address) {
  return fmt::format("Look at the service at {}. `jvmpulse threads PID` shows the call that needs a timeout.",
                     address);
}

std::string describe_sockets(const RequestFigures& requests) {
  const std::string_view at_least = requests.is_sample ? "at least " : "";
  std::vector<std::string> sentences;
  if (requests.abandoned > 0) {
    sentences.push_back(fmt::format("Clients have given up on {}{} that the JVM still holds.", at_least,
                                    counted(requests.abandoned, "connection")));
  }
  if (requests.unread > 0) {
    sentences.push_back(
        fmt::format("Requests lie unread on {}{}.", at_least, counted(requests.unread, "connection")));
  }
  if (!sentences.empty()) {
    sentences.push_back(fmt::format("Most are on port {}, and the oldest has been so for at least {}.",
                                    requests.port, time_span(requests.longest_seconds)));
  }
  if (const auto& peer = requests.peer) {
    sentences.push_back(fmt::format(
        "The JVM has {}{} to {}{}.", at_least, counted(peer->connections, "connection"), peer->address,
        peer->silent > 0 ? fmt::format(", which has sent nothing on {} of them", peer->silent) : ""));
  }
  if (requests.pipe_writer) {
    sentences.push_back(fmt::format("A thread of \"{}\" is blocked on a full pipe.", *requests.pipe_writer));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

Answer judge_requests_unanswered(const Facts& facts, const Figures& figures) {
  if (!figures.stops) return unknown_from(facts.waits);
  if (!figures.stops->requests) return figures.stops->requests.problem();
  const RequestFigures& requests = *figures.stops->requests;
  if (requests.verdict == RequestFigures::Verdict::kAnswered) return Answer::clear();
  if (requests.verdict == RequestFigures::Verdict::kTooEarly) {
    return requests.unread + requests.abandoned > 0 ? Answer::unconfirmed() : Answer::too_early();
  }
  std::string remedy(kSeeWhatTheyWaitFor);
  if (requests.pipe_writer) {
    remedy = kReadThePipe;
  } else if (requests.peer) {
    remedy = look_at_peer(requests.peer->address);
  }
  return with_cause({describe_sockets(requests), std::move(remedy), requests.subject}, facts, figures,
                    requests.peer ? requests.peer->address : "");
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

Answer clear_if_executors_are_read(const Figures& figures) {
  return figures.pool_load && figures.pool_load->unchecked ? *figures.pool_load->unchecked : Answer::clear();
}

Answer judge_pool_saturated(const Facts& facts, const Figures& figures) {
  constexpr double kLeastSaturatedShare = 0.8;
  if (!figures.pool_load || !figures.threads) {
    return facts.hotspot ? unknown_from(facts.hotspot->threads, facts.threads) : facts.hotspot.problem();
  }
  if (figures.pool_load->saturated.empty()) return clear_if_executors_are_read(figures);
  const SaturatedPool& saturated = figures.pool_load->saturated.front();
  const auto& pools = figures.threads->pools;
  const auto pool = std::find_if(pools.begin(), pools.end(), [&](const PoolFigures& each) {
    return each.java && each.role == saturated.pool.role && each.name == saturated.pool.name;
  });
  if (saturated.share < kLeastSaturatedShare || pool == pools.end())
    return clear_if_executors_are_read(figures);

  const Crowd* crowd = leading_crowd(pool->name, figures);
  const bool stacks_tell = crowd != nullptr && crowd->activity != Activity::kRunning;
  Diagnosis diagnosis = stacks_tell ? Diagnosis{} : what_holds_up(*pool, figures);
  diagnosis.evidence =
      fmt::format("Pool \"{}\" has no thread to spare: {} of {} are taken{}.{}{}", pool->name,
                  saturated.threads, saturated.threads,
                  saturated.queued > 0 ? fmt::format(", and its queue holds {}", *saturated.queued) : "",
                  stacks_tell ? "" : " ", diagnosis.evidence);
  diagnosis.subject = pool->name;
  return with_place_in(pool->name, std::move(diagnosis), facts, figures);
}

Diagnosis diagnose_stuck(const StuckPool& pool) {
  std::string evidence = fmt::format("{} of the {} threads of \"{}\" have not run for at least {}.",
                                     pool.still, pool.threads, pool.name, time_span(pool.seconds));
  if (pool.grew_from) evidence += fmt::format(" The pool has just grown from about {}.", *pool.grew_from);
  if (!pool.peer.empty()) {
    evidence += fmt::format(" {} wait on sockets, and the JVM has {} to {}.", pool.on_sockets,
                            counted(pool.peer_connections, "connection"), pool.peer);
  }
  if (pool.waiting_requests > 0) {
    evidence += fmt::format(" Requests go unanswered on {}.", counted(pool.waiting_requests, "connection"));
  }
  return {std::move(evidence), pool.peer.empty() ? std::string(kSeeWhatTheyWaitFor) : look_at_peer(pool.peer),
          pool.subject};
}

Answer judge_pool_stuck(const Facts& facts, const Figures& figures) {
  if (!figures.stops) return unknown_from(facts.waits);
  const StopFigures& stops = *figures.stops;
  if (const auto& pool = stops.stuck_pool) {
    // This pool is named by the kernel's short names, so the dump may have it under a longer one.
    return leading_crowd(pool->name, figures)
               ? with_place_in(pool->name, diagnose_stuck(*pool), facts, figures)
               : with_cause(diagnose_stuck(*pool), facts, figures, pool->peer);
  }
  if (const auto& executor = stops.stalled_executor) {
    Diagnosis diagnosis{fmt::format("Pool \"{}\" has {} in its queue, and none of its {} has run for {}.",
                                    executor->pool, counted(executor->queued, "task"),
                                    counted(executor->workers, "worker"), time_span(executor->seconds)),
                        std::string(kSeeWhatTheyWaitFor), executor->pool};
    // A batch whose jobs sleep or run other programs is slow, but gets on.
    const Crowd* crowd = leading_crowd(executor->pool, figures);
    if (!executor->queue_grows && crowd != nullptr &&
        (crowd->activity == Activity::kSleep || crowd->awaits_child_process)) {
      diagnosis.severity = Severity::kWarning;
    }
    return with_place_in(executor->pool, std::move(diagnosis), facts, figures);
  }
  if (!stops.requests) return stops.requests.problem();
  return stops.kernel_hides_waits ? Problem{.reason = Reason::kKernelHidesWaits}
                                  : clear_if_executors_are_read(figures);
}

Answer judge_accept_queue_growing(const Facts& facts, const Figures& figures) {
  constexpr int kFewestConnections = 5;
  if (!figures.stops || !figures.stops->accept_backlog || figures.stops->stop) {
    if (!facts.waits) return facts.waits.problem();
    return facts.waits->accept_queues ? Answer::clear() : facts.waits->accept_queues.problem();
  }
  const StopFigures& stops = *figures.stops;
  const AcceptBacklog& queue = *stops.accept_backlog;
  if (queue.connections < kFewestConnections || 2 * queue.connections < queue.most_connections)
    return Answer::clear();
  const bool gets_on =
      stops.requests && !go_unanswered(figures) && stops.requests->stalled < kFewestConnections;
  Diagnosis diagnosis{
      fmt::format("{} connections wait to be accepted on port {}, and the queue has not been empty "
                  "for {}.",
                  queue.connections, queue.port, time_span(queue.seconds)),
      "The server has no worker or connection to spare. `jvmpulse threads PID` shows what holds them.",
      fmt::format("port {}", queue.port), gets_on ? Severity::kWarning : Severity::kCritical};
  return with_cause(std::move(diagnosis), facts, figures, "");
}

}  // namespace

bool go_unanswered(const Figures& figures) {
  return figures.stops && figures.stops->requests &&
         figures.stops->requests->verdict == RequestFigures::Verdict::kUnanswered;
}

std::vector<Rule> requests_rules() {
  return {
      {.name = "requests_unanswered",
       .title = "Requests go unanswered",
       .severity = Severity::kCritical,
       .check = kConnectionsCheck,
       .meaning =
           "For 10 s, eight or more requests have lain unread while none was taken up; or clients keep "
           "giving up on connections that the JVM still holds; or connections pile up to one peer. "
           "The subject is the place where the server's threads are held up, or else that peer or the port.",
       .advice = "Look at that place or peer.",
       .sources = {&Facts::waits, &Facts::stacks},
       .needs = {&Figures::stops, &Figures::stacks, &Figures::hot_code},
       .judge = judge_requests_unanswered,
       .looks = Looks::kAtStacks},
      {.name = "pool_stuck",
       .title = "A pool's threads are all stuck",
       .severity = Severity::kCritical,
       .check = kStuckPoolsCheck,
       .meaning = "A server's workers have not run for 9 s although there is work, or an executor's for 20 s "
                  "while its queue grows, or for 45 s; only a warning if those sleep or wait for a child "
                  "process. The subject is their place, or else the peer that "
                  "they wait for or the pool.",
       .advice = "Look at that place or peer.",
       .sources = {&Facts::waits, &Facts::stacks},
       .needs = {&Figures::stops, &Figures::pool_load, &Figures::stacks, &Figures::hot_code},
       .judge = judge_pool_stuck,
       .looks = Looks::kAtStacks},
      {.name = "accept_queue_growing",
       .title = "Connections are not being accepted",
       .severity = Severity::kCritical,
       .check = kConnectionsCheck,
       .meaning = "Five or more connections wait to be accepted, and the queue does not drain. It is a "
                  "warning until they have waited 10 s with none accepted. The subject is the place where "
                  "the server's threads are held up, or else the port.",
       .advice = "See what holds the server's threads.",
       .sources = {&Facts::waits, &Facts::stacks},
       .needs = {&Figures::stops, &Figures::stacks, &Figures::hot_code},
       .judge = judge_accept_queue_growing,
       .looks = Looks::kAtStacks},
      {.name = "pool_saturated",
       .title = "A thread pool has no thread to spare",
       .severity = Severity::kWarning,
       .check = kPoolsCheck,
       .meaning = "A pool has had no thread free for 8 of the last 10 s. The subject is the place of most of "
                  "its threads, or else the pool.",
       .advice = "Find what its threads wait for, or give it more CPU.",
       .sources = {&Facts::hotspot, &Facts::threads, &Facts::stacks},
       .needs = {&Figures::stops, &Figures::pool_load, &Figures::threads, &Figures::locks,
                 &Figures::entitlement, &Figures::stacks, &Figures::hot_code},
       .judge = judge_pool_saturated,
       .looks = Looks::kAtStacks},
  };
}

}  // namespace jvmpulse
