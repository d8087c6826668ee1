#include "collectors/stops/stuck_pool.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engines/durations.h"

namespace jvmpulse {
namespace {

std::map<std::string, StuckPool> application_pools(const ThreadScan& threads,
                                                   std::span<const ThreadRule> rules) {
  constexpr double kLongStill = 8.5;
  std::map<std::string, StuckPool> pools;
  for (const ThreadWait& thread : threads) {
    const PoolId id = pool_of_thread(thread.name, rules);
    if (id.role != Role::kApp) continue;
    StuckPool& pool = pools.try_emplace(id.name, StuckPool{.name = id.name}).first->second;
    ++pool.threads;
    const double seconds = to_seconds(thread.still_for);
    if (seconds < kLongStill) continue;
    pool.seconds = ++pool.still == 1 ? seconds : std::min(pool.seconds, seconds);
    pool.on_sockets += thread.on == ThreadWait::On::kSocket ? 1 : 0;
  }
  return pools;
}

bool is_stuck(const StuckPool& pool) {
  constexpr int kSmallestPool = 16;
  constexpr double kLeastStillShare = 0.8;
  if (pool.threads < kSmallestPool || pool.still < kLeastStillShare * pool.threads) return false;
  const bool waits_for_peer = !pool.peer.empty() && 2 * pool.on_sockets >= pool.still;
  return pool.waiting_requests > 0 ? waits_for_peer || pool.grew_from
                                   : waits_for_peer && pool.grew_from && pool.threads >= 2 * kSmallestPool;
}

}  // namespace

std::optional<StuckPool> find_stuck_pool(const ThreadScan& threads, const ConnectionScan& connections,
                                         int waiting_requests, int new_threads,
                                         std::span<const ThreadRule> rules) {
  constexpr int kFewestOnSockets = 4;
  const auto rank = [](const StuckPool& pool) { return std::tuple(!pool.peer.empty(), pool.threads); };
  std::optional<StuckPool> likeliest;
  for (auto& [name, pool] : application_pools(threads, rules)) {
    pool.waiting_requests = waiting_requests;
    if (2 * new_threads >= pool.threads) pool.grew_from = std::max(0, pool.threads - new_threads);
    if (!connections.peers.empty() && pool.on_sockets >= kFewestOnSockets) {
      const Peer& busiest = connections.peers.front();
      if (const int count = static_cast<int>(busiest.connections.size()); 2 * count >= pool.on_sockets) {
        pool.peer = busiest.address;
        pool.peer_connections = count;
      }
    }
    if (is_stuck(pool) && (!likeliest || rank(pool) > rank(*likeliest))) likeliest = pool;
  }
  return likeliest;
}

}  // namespace jvmpulse
