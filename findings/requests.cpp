// A server that leaves its clients waiting.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kConnectionsCheck{"connections", "waiting connections"};
constexpr Check kPoolsCheck{"pools", "saturated pools"};

// What stands between us and the JVM's sockets, if anything.
Answer clear_if_sockets_are_read(const Facts& facts) {
  if (!facts.waits) return facts.waits.problem();
  return facts.waits->accept_queues ? Answer::clear() : facts.waits->accept_queues.problem();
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

Answer judge_pool_saturated(const Facts& facts, const Figures& figures) {
  constexpr double kLeastSaturatedShare = 0.8;
  if (!figures.pool_load || !figures.threads) {
    return facts.hotspot ? unknown_from(facts.hotspot->threads, facts.threads) : facts.hotspot.problem();
  }
  if (figures.pool_load->saturated.empty()) return Answer::clear();
  const SaturatedPool& saturated = figures.pool_load->saturated.front();
  const auto& pools = figures.threads->pools;
  const auto pool = std::find_if(pools.begin(), pools.end(), [&](const PoolFigures& each) {
    return each.java && each.role == saturated.pool.role && each.name == saturated.pool.name;
  });
  if (saturated.share < kLeastSaturatedShare || pool == pools.end()) return Answer::clear();

  Diagnosis diagnosis = what_holds_up(*pool, figures);
  diagnosis.evidence =
      fmt::format("Pool \"{}\" has no thread to spare: {} of {} are taken{}. {}", pool->name,
                  saturated.threads, saturated.threads,
                  saturated.queued > 0 ? fmt::format(", and its queue holds {}", *saturated.queued) : "",
                  diagnosis.evidence);
  diagnosis.subject = pool->name;
  return diagnosis;
}

Answer judge_pool_stuck(const Facts& facts, const Figures& figures) {
  if (!figures.stops || !figures.stops->stuck_pool) return clear_if_sockets_are_read(facts);
  const StuckPool& pool = *figures.stops->stuck_pool;

  std::string evidence = fmt::format("{} of the {} threads of \"{}\" have not run for at least {}.",
                                     pool.still, pool.threads, pool.name, time_span(pool.seconds));
  if (pool.grew_from) evidence += fmt::format(" The pool has just grown from about {}.", *pool.grew_from);
  if (!pool.peer.empty()) {
    evidence += fmt::format(" {} wait on sockets, and the JVM has {} to {}.", pool.on_sockets,
                            counted(pool.peer_connections, "connection"), pool.peer);
  }
  if (pool.unread_requests > 0) {
    evidence += fmt::format(" Requests lie unread on {}.", counted(pool.unread_requests, "connection"));
  }
  return Diagnosis{
      std::move(evidence),
      pool.peer.empty()
          ? "Take a thread dump (`jcmd PID Thread.print`) to see what they all wait for."
          : fmt::format("Look at the service at {}. A thread dump (`jcmd PID Thread.print`) shows the "
                        "call that needs a timeout.",
                        pool.peer),
      pool.peer.empty() ? pool.name : pool.peer};
}

Answer judge_accept_queue_growing(const Facts& facts, const Figures& figures) {
  constexpr int kFewestConnections = 5;
  if (!figures.stops || !figures.stops->accept_backlog || figures.stops->stop)
    return clear_if_sockets_are_read(facts);
  const AcceptBacklog& queue = *figures.stops->accept_backlog;
  if (queue.connections < kFewestConnections || 2 * queue.connections < queue.most_connections)
    return Answer::clear();
  return Diagnosis{
      fmt::format("{} connections wait to be accepted on port {}, and the queue has not been empty "
                  "for {}.",
                  queue.connections, queue.port, time_span(queue.seconds)),
      "The server has no worker or connection to spare. Take a thread dump (`jcmd PID Thread.print`) to "
      "see what holds them.",
      fmt::format("port {}", queue.port)};
}

}  // namespace

std::vector<Rule> requests_rules() {
  return {
      {.name = "pool_stuck",
       .title = "A pool's threads are all stuck",
       .severity = Severity::kCritical,
       .check = kConnectionsCheck,
       .meaning = "A pool's threads have stopped running although there is work. The subject is the peer "
                  "that they wait for, or the pool.",
       .advice = "Look at that peer, or take a thread dump.",
       .sources = {&Facts::waits},
       .needs = {&Figures::stops},
       .judge = judge_pool_stuck},
      {.name = "accept_queue_growing",
       .title = "Connections are not being accepted",
       .severity = Severity::kCritical,
       .check = kConnectionsCheck,
       .meaning = "Five or more connections wait to be accepted, and the queue does not drain. The subject "
                  "is the port.",
       .advice = "Take a thread dump.",
       .sources = {&Facts::waits},
       .needs = {&Figures::stops},
       .judge = judge_accept_queue_growing},
      {.name = "pool_saturated",
       .title = "A thread pool has no thread to spare",
       .severity = Severity::kWarning,
       .check = kPoolsCheck,
       .meaning = "A pool has had no thread free for 8 of the last 10 s. The subject is the pool.",
       .advice = "Find what its threads wait for, or give it more CPU.",
       .sources = {&Facts::hotspot, &Facts::threads},
       .needs = {&Figures::pool_load, &Figures::threads, &Figures::locks, &Figures::entitlement},
       .judge = judge_pool_saturated},
  };
}

}  // namespace jvmpulse
