#include "collectors/stops/stuck_pool.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engines/durations.h"

namespace jvmpulse {
namespace {

constexpr int kFewestUnreadRequests = 4;

std::map<std::string, StuckPool> application_pools(const FullScan& look, std::span<const ThreadRule> rules) {
  // Without waiting requests, a short wait for a peer is no sign of anything.
  const double long_enough = look.unread_requests >= kFewestUnreadRequests ? 2.5 : 8.5;
  std::map<std::string, StuckPool> pools;
  for (const ThreadWait& thread : look.threads) {
    const PoolId id = pool_of_thread(thread.name, rules);
    if (id.role != Role::kApp) continue;
    StuckPool& pool = pools.try_emplace(id.name, StuckPool{.name = id.name}).first->second;
    ++pool.threads;
    const double seconds = to_seconds(thread.still_for);
    if (seconds < long_enough) continue;
    pool.seconds = ++pool.still == 1 ? seconds : std::min(pool.seconds, seconds);
    pool.on_sockets += thread.on_socket ? 1 : 0;
  }
  return pools;
}

bool is_stuck(const StuckPool& pool) {
  constexpr int kSmallestPool = 16;
  constexpr double kLeastStillShare = 0.8;
  if (pool.threads < kSmallestPool || pool.still < kLeastStillShare * pool.threads) return false;
  const bool waits_for_peer = !pool.peer.empty() && 2 * pool.on_sockets >= pool.still;
  const bool has_other_sign = waits_for_peer || pool.grew_from;
  return pool.unread_requests >= (has_other_sign ? 1 : 2) * kFewestUnreadRequests ||
         (waits_for_peer && pool.grew_from && pool.threads >= 2 * kSmallestPool);
}

}  // namespace

std::optional<StuckPool> find_stuck_pool(const FullScan& look, int new_threads,
                                         std::span<const ThreadRule> rules) {
  const auto rank = [](const StuckPool& pool) { return std::tuple(!pool.peer.empty(), pool.threads); };
  std::optional<StuckPool> likeliest;
  for (auto& [name, pool] : application_pools(look, rules)) {
    pool.unread_requests = look.unread_requests;
    if (2 * new_threads >= pool.threads) pool.grew_from = std::max(0, pool.threads - new_threads);
    if (const auto& peer = look.busiest_peer;
        peer && pool.on_sockets >= kFewestUnreadRequests && 2 * peer->connections >= pool.on_sockets) {
      pool.peer = peer->address;
      pool.peer_connections = peer->connections;
    }
    if (is_stuck(pool) && (!likeliest || rank(pool) > rank(*likeliest))) likeliest = pool;
  }
  return likeliest;
}

}  // namespace jvmpulse
