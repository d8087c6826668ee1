#include "sources/linux/sockets/connection_tracker.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

void ConnectionTracker::begin(Time now, SocketInodes own, std::span<const AcceptQueue> queues) {
  if (!first_at_) first_at_ = previous_at_ = now;
  scan_ = {.at = now, .first_at = *first_at_};
  unseen_ = std::move(own);
  unaccepted_.clear();
  for (const AcceptQueue& queue : queues) unaccepted_[queue.port] = queue.connections;
  seen_.clear();
  peers_.clear();
}

void ConnectionTracker::add(const TcpSocket& socket) {
  const bool incoming = unaccepted_.contains(socket.local_port);
  if (socket.state == TcpSocket::kTimeWait) {
    constexpr std::chrono::seconds kTimeWait{60};
    if (incoming && kTimeWait - socket.timer < scan_.at - previous_at_) ++scan_.served;
    return;
  }
  if (!claim(socket) || socket.state == TcpSocket::kListening) return;
  if (!incoming && socket.state > TcpSocket::kConnecting) return;

  const std::size_t key = std::hash<std::string_view>()(socket.addresses);
  Connection connection{.state = incoming ? state_of(socket) : State::kOutgoing,
                        .port = socket.local_port,
                        .received = socket.received,
                        .inode = socket.inode,
                        .opened_at = scan_.at,
                        .since = scan_.at};
  if (const auto before = known_.extract(key);
      before && (before.mapped().inode == socket.inode || before.mapped().inode == 0)) {
    connection.opened_at = before.mapped().opened_at;
    if (incoming) follow_client(before.mapped(), connection);
  }
  if (seen_.emplace(key, connection).second && !incoming) {
    peers_[std::string(socket.remote)].connections.push_back({connection.opened_at, !socket.has_received});
  }
}

ConnectionScan ConnectionTracker::finish() {
  account_for_unlisted();
  known_ = std::exchange(seen_, {});
  list_clients();
  list_peers();

  // It takes two more scans to see a connection reset, and then still held. Signs that have just come to
  // nothing are those of a busy server, and start no more.
  constexpr std::chrono::seconds kClosely{5};
  const bool is_following = scan_.at - previous_at_ < kClosely && scan_.at - scan_.first_at >= kClosely;
  scans_owed_ =
      std::max({scans_owed_ - 1, shows_a_pile() ? 1 : 0, !is_following && shows_new_signs() ? 2 : 0});
  scan_.suspicious = scans_owed_ > 0;
  unlisted_ = std::exchange(unseen_, {}).size();
  previous_at_ = scan_.at;
  return std::move(scan_);
}

ConnectionTracker::State ConnectionTracker::state_of(const TcpSocket& socket) {
  if (socket.state != TcpSocket::kEstablished && socket.state != TcpSocket::kClosedByPeer) {
    return State::kClosing;
  }
  if (socket.unsent > 0) return State::kOpen;  // the server is answering, and waits for the client
  if (socket.state == TcpSocket::kClosedByPeer) return State::kAbandoned;
  if (socket.inode == 0) return State::kUnread;
  if (socket.received > kLargestRequest) return State::kHeldBack;
  return socket.received > 0 ? State::kUnread : State::kOpen;
}

// A connection has no inode until it is accepted. Another process may listen on the same port, so only as
// many are taken as this one's queue holds.
bool ConnectionTracker::claim(const TcpSocket& socket) {
  if (socket.inode != 0) return unseen_.erase(socket.inode) > 0;
  if (socket.state != TcpSocket::kEstablished && socket.state != TcpSocket::kClosedByPeer) return false;
  const auto queue = unaccepted_.find(socket.local_port);
  return queue != unaccepted_.end() && queue->second-- > 0;
}

void ConnectionTracker::follow_client(const Connection& before, Connection& now) {
  // A stream that is being written or read seldom has the same count twice.
  if (now.state == before.state && now.received == before.received) {
    now.since = before.since;
    now.waited = true;
  } else if (before.has_waited_unread() && now.state != State::kAbandoned &&
             (now.received < before.received || now.inode != before.inode)) {
    ++scan_.taken_up;
  }
}

// A connection that the client has reset leaves the table, but the process keeps its descriptor.
void ConnectionTracker::account_for_unlisted() {
  for (auto [key, connection] : known_) {
    if (connection.state == State::kOutgoing || connection.state == State::kClosing) continue;
    if (unseen_.erase(connection.inode) > 0) {
      connection.waited = connection.state == State::kAbandoned;
      if (!connection.waited) connection.since = scan_.at;
      connection.state = State::kAbandoned;
      seen_.emplace(key, connection);
    } else if (connection.state != State::kAbandoned && connection.inode != 0) {
      ++scan_.served;
      if (connection.has_waited_unread()) ++scan_.taken_up;
    }
  }
}

void ConnectionTracker::list_clients() {
  for (const auto& [key, connection] : known_) {
    const bool unread = connection.state == State::kUnread;
    const bool held_back = connection.state == State::kHeldBack;
    if (unread || held_back || connection.state == State::kOpen)
      scan_.clients_since.push_back(connection.opened_at);
    if (held_back && connection.waited)
      scan_.held_back.push_back({.port = connection.port, .since = connection.since});
    if (connection.waited && (unread || connection.state == State::kAbandoned)) {
      scan_.waiting.push_back({unread ? WaitingRequest::State::kUnread : WaitingRequest::State::kAbandoned,
                               connection.port, connection.since});
    }
  }
}

void ConnectionTracker::list_peers() {
  const auto before = std::exchange(peer_histories_, {});
  for (auto& [address, peer] : peers_) {
    if (peer.connections.size() < kFewestToAPeer) continue;
    const auto kept = std::ranges::count_if(
        peer.connections, [&](const OutgoingConnection& each) { return each.opened_at < scan_.at; });
    const auto known = before.find(address);
    const bool none_closed = known != before.end() && std::cmp_equal(kept, known->second.connections);
    peer.none_closed_since = none_closed ? known->second.none_closed_since : scan_.at;
    peer.address = readable_address(address);
    peer_histories_[address] = {peer.connections.size(), peer.none_closed_since};
    scan_.peers.push_back(std::move(peer));
  }
  std::ranges::stable_sort(scan_.peers, std::greater(),
                           [](const Peer& peer) { return peer.connections.size(); });
  peers_.clear();
}

bool ConnectionTracker::shows_new_signs() const {
  constexpr std::size_t kFewestSigns = 4;
  // Every JVM has a few sockets that are not TCP's.
  const std::size_t usual = std::max(unlisted_, kFewestSigns);
  std::size_t signs = unseen_.size() > usual ? unseen_.size() - usual : 0;
  for (const auto& [key, connection] : known_) {
    const bool is_bad = connection.state == State::kUnread || connection.state == State::kHeldBack ||
                        connection.state == State::kAbandoned;
    if (is_bad && !connection.waited) ++signs;
  }
  return signs >= kFewestSigns;
}

// These are a fraction of what makes an outage, so that one is timed from its beginning.
bool ConnectionTracker::shows_a_pile() const {
  const auto is_recent = [&](Time time) { return scan_.at - time < std::chrono::seconds(20); };
  const auto waiting = std::ranges::count_if(scan_.waiting, [&](const WaitingRequest& request) {
    return request.state == WaitingRequest::State::kUnread || is_recent(request.since);
  });
  const auto held_back = std::ranges::count_if(scan_.held_back, is_recent, &WaitingRequest::since);
  if (waiting + held_back >= std::max<std::ptrdiff_t>(2, std::ssize(scan_.clients_since) / 100)) return true;
  return std::ranges::any_of(scan_.peers, [&](const Peer& peer) {
    int silent = 0;
    int opened = 0;
    for (const OutgoingConnection& connection : peer.connections) {
      if (connection.opened_at == scan_.first_at || !is_recent(connection.opened_at)) continue;
      silent += connection.silent ? 1 : 0;
      opened += connection.opened_at >= peer.none_closed_since ? 1 : 0;
    }
    return silent >= 2 || opened >= 16;
  });
}

}  // namespace jvmpulse
