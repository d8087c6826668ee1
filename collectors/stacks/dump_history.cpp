#include "collectors/stacks/dump_history.h"

#include <algorithm>
#include <utility>

#include "collectors/stacks/known_frames.h"
#include "collectors/stacks/own_code.h"
#include "collectors/stacks/pool_activities.h"

namespace jvmpulse {
namespace {

bool is_same_crowd(const ThreadsAt& one, const ThreadsAt& other) {
  return one.activity == other.activity && one.place == other.place && one.pool == other.pool;
}

// A dump does not name the peer of an unmounted virtual thread. The process's busiest peer is taken if it has
// about as many connections, unless the threads may as well be waiting for idle clients.
std::string likely_peer(const SeenCrowd& seen, const ConnectionScan* scan) {
  const Crowd& crowd = seen.crowd;
  const auto is_unnamed = [](const ThreadStack* thread) { return thread->peer.empty(); };
  if (scan == nullptr || scan->peers.empty() || !std::ranges::all_of(seen.threads, is_unnamed)) return "";
  const Peer& peer = scan->peers.front();
  const auto is_half = [&](std::ptrdiff_t count) { return 2 * count >= crowd.threads; };
  const bool are_calls = !is_half(std::ssize(scan->clients_since)) ||
                         (crowd.serves_requests && crowd.is_own_code) ||
                         is_half(std::ranges::count(peer.connections, true, &OutgoingConnection::silent));
  const auto connections = std::ssize(peer.connections);
  return are_calls && is_half(connections) && connections / 2 <= crowd.threads ? peer.address : "";
}

using Awaits = StackDeadlock::Link::Awaits;

StackDeadlock::Link link_of(const ThreadStack& thread, const PoolId& pool) {
  const bool awaits_initialiser =
      thread.waits_for && thread.waits_for->kind == LockWait::Kind::kClassInitialiser;
  return {.tid = thread.virtual_state ? std::nullopt : std::optional(thread.tid),
          .pool = pool.name,
          .place = thread.stack ? place_of(*thread.stack) : "",
          .lock_type = thread.waits_for ? thread.waits_for->lock.type : "",
          .awaits = awaits_initialiser ? Awaits::kInitialiser : Awaits::kLock};
}

// An initialiser that waits for threads which wait for it holds no lock that would close the cycle.
void add_deadlocks_through_tasks(std::span<const SeenCrowd> crowds, std::vector<StackDeadlock>& deadlocks) {
  for (const SeenCrowd& waiters : crowds) {
    if (!waiters.crowd.may_block_initialiser || !waiters.crowd.stands_still()) continue;
    const ThreadsAt& holder = waiters.crowd.holders->largest_group;
    const auto initialiser = std::ranges::find_if(crowds, [&](const SeenCrowd& seen) {
      return is_same_crowd(seen.crowd, holder) && seen.crowd.stands_still();
    });
    if (initialiser == crowds.end()) continue;
    StackDeadlock::Link first = link_of(*initialiser->threads.front(), holder.pool);
    first.awaits = Awaits::kTask;
    deadlocks.push_back({{std::move(first), link_of(*waiters.threads.front(), waiters.crowd.pool)}});
    return;
  }
}

std::vector<StackDeadlock> deadlocks_of(const ThreadDump& dump, std::span<const StackGroup> groups) {
  std::set<std::int64_t> deadlocked;
  for (const auto& cycle : dump.deadlocks) deadlocked.insert(cycle.begin(), cycle.end());
  if (deadlocked.empty()) return {};
  std::unordered_map<std::int64_t, StackDeadlock::Link> links;
  for (const StackGroup& group : groups) {
    for (const ThreadStack* thread : group.threads) {
      if (deadlocked.contains(thread->java_id)) links[thread->java_id] = link_of(*thread, group.pool);
    }
  }
  std::vector<std::vector<std::int64_t>> cycles = dump.deadlocks;
  std::erase_if(cycles, [](const auto& cycle) { return cycle.empty(); });
  // The oldest thread first, whatever the order of the dump.
  for (auto& cycle : cycles) std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
  std::ranges::sort(cycles);

  std::vector<StackDeadlock> deadlocks;
  for (const auto& cycle : cycles) {
    StackDeadlock& deadlock = deadlocks.emplace_back();
    for (const std::int64_t id : cycle) {
      deadlock.links.push_back(
          links.try_emplace(id, StackDeadlock::Link{.pool = std::string(kVirtualPool)}).first->second);
    }
  }
  return deadlocks;
}

// Nothing says which of several pools a thread waits in.
std::optional<ConnectionCounts> counts_of_awaited_pool(const ThreadDump& dump) {
  const auto is_awaited = [](const ConnectionPool& pool) { return pool.waiters > 0; };
  if (std::ranges::count_if(dump.connection_pools, is_awaited) != 1) return std::nullopt;
  const ConnectionPool& pool = *std::ranges::find_if(dump.connection_pools, is_awaited);
  return ConnectionCounts{pool.in_use, pool.most_connections};
}

}  // namespace

void DumpHistory::note(const ThreadActivity& activity) {
  if (stays_.empty()) return;
  for (const ThreadChange& change : activity.changes) {
    if (change.cpu > Nanos::zero()) stays_.erase(change.tid);
  }
}

void DumpHistory::add(const ThreadDump& dump, const DumpContext& context) {
  DumpFigures figures{.is_first = !figures_};
  if (!figures_) figures_ = std::make_shared<const DumpFigures>();
  const std::vector<StackGroup> groups = group_stacks(dump, context.pool_of);
  figures.pools = count_activities(groups, figures_->pools, context.processors,
                                   context.connections && !context.connections->waiting.empty());
  figures.deadlocks = deadlocks_of(dump, groups);

  std::vector<SeenCrowd> crowds = find_crowds(groups, figures.pools);
  std::set<std::string> proposed;
  for (SeenCrowd& seen : crowds) {
    if (seen.crowd.activity == Activity::kSocket && seen.crowd.peer.empty()) {
      seen.crowd.peer = likely_peer(seen, context.connections.get());
    }
    if (seen.crowd.connection_pool == kHikari) seen.crowd.connections = counts_of_awaited_pool(dump);
    follow(seen, dump.at, proposed);
  }
  proposed_subjects_ = std::move(proposed);
  const double carrier_cpu_before = std::exchange(carrier_cpu_seconds_, context.carrier_cpu_seconds);
  time_stays(crowds, carrier_cpu_seconds_ != carrier_cpu_before, dump.at);
  look_for_leaks(crowds, dump.at);
  add_deadlocks_through_tasks(crowds, figures.deadlocks);
  keep_leaders(crowds);

  if (dump.virtual_threads) {
    const VirtualThreads none;
    figures.pinned_carriers =
        pins_.update(*dump.virtual_threads ? **dump.virtual_threads : none, crowds, dump.at);
    figures.virtual_pile = pile_.update(crowds, context.has_no_clients, context.carrier_cpu_seconds, dump.at);
  } else {
    figures.virtual_threads_unread = dump.virtual_threads.problem();
  }
  for (SeenCrowd& seen : crowds) figures.crowds.push_back(std::move(seen.crowd));
  figures_ = std::make_shared<const DumpFigures>(std::move(figures));
  at_ = dump.at;
}

const Crowd* DumpHistory::last_of(const Crowd& crowd) const {
  const auto last =
      std::ranges::find_if(figures_->crowds, [&](const Crowd& each) { return is_same_crowd(each, crowd); });
  return last == figures_->crowds.end() ? nullptr : &*last;
}

void DumpHistory::follow(SeenCrowd& seen, Nanos at, std::set<std::string>& proposed) const {
  Crowd& crowd = seen.crowd;
  const Crowd* last = last_of(crowd);
  if (last == nullptr) return;
  // A scan of the sockets may lag behind a pile that grows.
  if (crowd.peer.empty() && crowd.pool.name == kVirtualPool) crowd.peer = last->peer;
  crowd.dumps = last->dumps + 1;
  crowd.seconds = last->seconds + to_seconds(at - at_);
  const std::string proposal = crowd.place + ' ' + crowd.subject;
  proposed.insert(proposal);
  if (!proposed_subjects_.contains(proposal)) crowd.subject = last->subject;
}

void DumpHistory::time_stays(std::vector<SeenCrowd>& crowds, bool carriers_have_run, Nanos at) {
  const Stays before = std::exchange(stays_, {});
  for (auto& [crowd, threads] : crowds) {
    if (crowd.activity == Activity::kRunning) continue;
    const std::size_t place_hash = std::hash<std::string>()(crowd.place);
    for (const ThreadStack* thread : threads) {
      const bool is_unmounted = thread->tid == 0;
      // Any unmounted thread may have woken since. One that serves a request has kept it waiting all the
      // same.
      const bool may_have_moved = is_unmounted && carriers_have_run && !crowd.serves_requests;
      const std::int64_t id = is_unmounted ? -thread->java_id : thread->tid;
      const auto known = before.find(id);
      const bool has_stayed =
          !may_have_moved && known != before.end() && known->second.place_hash == place_hash;
      const Nanos since = has_stayed ? known->second.since : at;
      stays_[id] = {place_hash, since};
      crowd.still_seconds = std::max(crowd.still_seconds, to_seconds(at - since));
    }
  }
}

// A thread may also keep a connection while it computes. Then it is seen to run, or a waiter gets through.
void DumpHistory::look_for_leaks(std::vector<SeenCrowd>& crowds, Nanos at) {
  constexpr Nanos kNearlyTheUsualTimeout = std::chrono::seconds(25);
  constexpr int kDumpsToTell = 3;
  auto gone = std::exchange(borrowers_, {});
  for (const auto& [crowd, threads] : crowds) {
    if (crowd.activity != Activity::kConnectionPool) continue;
    for (const ThreadStack* thread : threads) {
      const auto known = gone.extract(thread->java_id);
      borrowers_[thread->java_id] = known ? known.mapped() : at;
    }
  }
  const bool one_got_through = std::ranges::any_of(
      gone, [&](const auto& waiter) { return at - waiter.second < kNearlyTheUsualTimeout; });
  const bool one_keeps_running = std::ranges::any_of(crowds, [](const SeenCrowd& seen) {
    return seen.crowd.activity == Activity::kRunning && seen.crowd.dumps >= kDumpsToTell;
  });
  for (auto& [crowd, threads] : crowds) {
    const bool has_room = crowd.connections && crowd.connections->in_use < crowd.connections->most;
    if (crowd.activity != Activity::kConnectionPool || crowd.holders || has_room || one_keeps_running)
      continue;
    const Crowd* last = last_of(crowd);
    if (!one_got_through)
      crowd.dumps_without_holders = 1 + (last == nullptr ? 0 : last->dumps_without_holders);
    crowd.are_leaked = (last != nullptr && last->are_leaked) ||
                       (crowd.dumps_without_holders >= kDumpsToTell && crowd.stands_still() &&
                        crowd.connection_pool != kCommonsPool);
  }
}

// So that a subject does not change between two crowds of about one size.
void DumpHistory::keep_leaders(std::vector<SeenCrowd>& crowds) const {
  std::set<PoolId> led;
  for (const Crowd& leader : figures_->crowds) {
    if (!led.insert(leader.pool).second) continue;
    const auto first =
        std::ranges::find_if(crowds, [&](const SeenCrowd& seen) { return seen.crowd.pool == leader.pool; });
    const auto same = std::find_if(first, crowds.end(),
                                   [&](const SeenCrowd& seen) { return is_same_crowd(seen.crowd, leader); });
    if (same != crowds.end() && 2 * same->crowd.threads > first->crowd.threads)
      std::rotate(first, same, same + 1);
  }
}

}  // namespace jvmpulse
