#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/backoff.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/sockets/connection_tracker.h"

namespace jvmpulse {

// A process's TCP sockets. The links in its fd folder, which is closed to another uid, set them apart from
// the others in its network namespace.
class SocketReader {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kBetweenCalmReads = std::chrono::milliseconds(4'900);
  static constexpr Time kBetweenCalmScans = std::chrono::milliseconds(10'900);  // 15 s with a whole rest
  static constexpr Time kBetweenCloseScans = std::chrono::milliseconds(1'900);
  // A link or a line takes a few microseconds to read, so close scans take a few percent of a core at most.
  static constexpr Time kRestForEachItem = std::chrono::microseconds(100);
  // Listeners are mostly opened early. So each search covers as many of the lowest descriptors, and the next
  // as many of the others.
  static constexpr std::size_t kSearchedForListeners = 2048;
  // Of more descriptors than these, an even sample is followed.
  static constexpr std::size_t kMostFollowed = 8192;

  explicit SocketReader(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  // Call both once a tick, in this order.
  const Result<std::vector<AcceptQueue>>& read_accept_queues(Time now);
  // The newest scan, or null if the process is no server. `closely` asks for frequent ones.
  const Result<std::shared_ptr<const ConnectionScan>>& read_connections(Time now, bool closely);

  bool is_server() const { return queues_ && !queues_->empty(); }

 private:
  Result<SocketInodes> sockets_among(const std::vector<int>& descriptors) const;
  Result<SocketInodes> sockets_to_search();
  Result<std::vector<AcceptQueue>> read_listeners();
  bool scan_is_due(Time now, bool closely) const;
  Result<std::shared_ptr<const ConnectionScan>> scan_connections(Time now);
  void sample(std::vector<int>& descriptors);

  std::shared_ptr<const Process> process_;
  Backoff search_;
  int searched_up_to_ = 0;
  bool has_searched_all_ = false;
  std::map<std::string, SocketInodes> listeners_;  // by table; after a search, all that may be one
  Result<std::vector<AcceptQueue>> queues_;
  Time read_at_{};

  ConnectionTracker tracker_;
  Result<std::shared_ptr<const ConnectionScan>> scan_;
  std::optional<Time> scanned_at_;
  Time rest_{};
  int stride_ = 1;  // of the sample of descriptors
};

}  // namespace jvmpulse
