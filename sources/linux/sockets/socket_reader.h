#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/backoff.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/waits/waits_reading.h"

namespace jvmpulse {

// A process's TCP sockets. They are told from others in its network namespace by the links in its fd folder,
// which is closed to another uid.
class SocketReader {
 public:
  static constexpr std::chrono::seconds kBetweenCalmReads{5};
  // Of the lowest descriptors. Listeners are opened early, so their search can stop sooner.
  static constexpr std::size_t kSearchedForListeners = 2048;
  static constexpr std::size_t kSearchedForConnections = 32768;

  explicit SocketReader(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  // Call once a tick.
  const Result<std::vector<AcceptQueue>>& read_accept_queues(std::chrono::nanoseconds now);
  // Fills what a full scan says of connections, and returns how many sockets that took.
  std::size_t look_at_connections(FullScan& look);

  bool is_server() const { return queues_ && !queues_->empty(); }
  // Whether the newest look met unread bytes, however new.
  bool saw_unread_bytes() const { return !unread_.empty(); }

 private:
  using Inodes = std::set<std::uint64_t>;

  Result<Inodes> own_sockets(std::size_t most_descriptors) const;
  void read_listeners();

  std::shared_ptr<const Process> process_;
  Backoff search_;
  std::map<std::string, Inodes> listeners_;  // by table; after a search, all that may be one
  Result<std::vector<AcceptQueue>> queues_;
  std::chrono::nanoseconds read_at_{};
  std::map<std::uint64_t, int> unread_;  // bytes, by inode
};

}  // namespace jvmpulse
