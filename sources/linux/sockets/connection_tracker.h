#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "sources/linux/sockets/connection_scan.h"
#include "sources/linux/sockets/tcp_table.h"

namespace jvmpulse {

using SocketInodes = std::unordered_set<std::uint64_t>;

// Follows a server's connections from one scan of the kernel's table to the next. A scan is a call of
// `begin`, one of `add` for each line, and one of `finish`.
class ConnectionTracker {
 public:
  using Time = std::chrono::nanoseconds;
  // More unread bytes than this may be an upload or a stream that the server holds back on purpose.
  static constexpr int kLargestRequest = 16 * 1024;
  static constexpr std::size_t kFewestToAPeer = 8;

  // `own` are the process's sockets, and `queues` its listeners, by port.
  void begin(Time now, SocketInodes own, std::span<const AcceptQueue> queues);
  void add(const TcpSocket& socket);
  ConnectionScan finish();

 private:
  enum class State : std::uint8_t { kOutgoing, kOpen, kUnread, kHeldBack, kAbandoned, kClosing };
  struct Connection {
    bool has_waited_unread() const {
      return waited && (state == State::kUnread || state == State::kHeldBack);
    }

    State state = State::kOpen;
    bool waited = false;  // it was in that state in the scan before, too
    int port = 0;
    int received = 0;
    std::uint64_t inode = 0;
    Time opened_at{};
    Time since{};
  };
  struct PeerHistory {
    std::size_t connections = 0;
    Time none_closed_since{};
  };

  static State state_of(const TcpSocket& socket);
  bool claim(const TcpSocket& socket);
  void follow_client(const Connection& before, Connection& now);
  void account_for_unlisted();
  void list_clients();
  void list_peers();
  bool shows_new_signs() const;
  bool shows_a_pile() const;

  std::optional<Time> first_at_;
  Time previous_at_{};
  std::unordered_map<std::size_t, Connection> known_;  // by a hash of both addresses
  std::map<std::string, PeerHistory> peer_histories_;
  std::size_t unlisted_ = 0;
  int scans_owed_ = 0;

  // Of the scan under way.
  ConnectionScan scan_;
  SocketInodes unseen_;
  std::map<int, int> unaccepted_;  // by listening port
  std::unordered_map<std::size_t, Connection> seen_;
  std::map<std::string, Peer> peers_;  // by address in the kernel's notation
};

}  // namespace jvmpulse
