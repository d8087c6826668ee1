#include "sources/linux/sockets/socket_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "sources/linux/sockets/tcp_table.h"

namespace jvmpulse {
namespace {

constexpr std::array kTcpTables = {"net/tcp", "net/tcp6"};

}  // namespace

const Result<std::vector<AcceptQueue>>& SocketReader::read_accept_queues(std::chrono::nanoseconds now) {
  const bool searching = search_.due(now);
  if (searching) {
    listeners_.clear();
    const auto sockets = own_sockets(kSearchedForListeners);
    if (!sockets) return queues_ = sockets.problem();
    for (const char* table : kTcpTables) listeners_[table] = *sockets;
  }
  const auto is_waiting = [](const AcceptQueue& queue) { return queue.connections > 0; };
  if (searching ||
      (is_server() && (now - read_at_ >= kBetweenCalmReads || std::ranges::any_of(*queues_, is_waiting)))) {
    read_at_ = now;
    read_listeners();
  }
  return queues_;
}

void SocketReader::read_listeners() {
  std::map<int, int> by_port;
  for (auto& table : listeners_) {
    const Inodes sought = std::exchange(table.second, {});
    if (sought.empty()) continue;
    visit_tcp_table(process_->directory, table.first, [&](const TcpSocket& socket) {
      if (socket.state != TcpSocket::kListening) return false;
      if (sought.contains(socket.inode) && table.second.insert(socket.inode).second) {
        by_port[socket.local_port] += socket.received;
      }
      return table.second.size() < sought.size();
    });
  }
  queues_ = std::vector<AcceptQueue>();
  for (const auto& [port, connections] : by_port) queues_->push_back({port, connections});
}

std::size_t SocketReader::look_at_connections(FullScan& look) {
  const auto unread_before = std::exchange(unread_, {});
  const auto own = own_sockets(kSearchedForConnections);
  if (!own || !queues_) return 0;
  std::size_t visited = 0;
  std::map<std::string, int> by_peer;
  const auto count = [&](const TcpSocket& socket) {
    ++visited;
    if (socket.state == TcpSocket::kListening || !own->contains(socket.inode)) return true;
    if (!std::ranges::binary_search(*queues_, socket.local_port, {}, &AcceptQueue::port)) {
      if (socket.state <= TcpSocket::kConnecting) ++by_peer[std::string(socket.remote)];
    } else if (socket.received > 1) {  // a peer's FIN counts as one byte
      unread_[socket.inode] = socket.received;
      // A stream that is being read seldom has the same count twice.
      const auto before = unread_before.find(socket.inode);
      const int fin = socket.state == TcpSocket::kClosedByPeer ? 1 : 0;
      if (before != unread_before.end() &&
          (socket.received == before->second || socket.received - fin == before->second)) {
        ++look.unread_requests;
      }
    }
    return true;
  };
  for (const char* table : kTcpTables) visit_tcp_table(process_->directory, table, count);
  const auto busiest = std::ranges::max_element(by_peer, {}, [](const auto& peer) { return peer.second; });
  if (busiest != by_peer.end()) look.busiest_peer = Peer{readable_address(busiest->first), busiest->second};
  return visited;
}

Result<SocketReader::Inodes> SocketReader::own_sockets(std::size_t most_descriptors) const {
  constexpr std::string_view kPrefix = "socket:[";
  auto descriptors = process_->directory.list_numbers("fd");
  if (!descriptors) return descriptors.problem();
  descriptors->resize(std::min(descriptors->size(), most_descriptors));
  Inodes inodes;
  for (const int descriptor : *descriptors) {
    const auto link = process_->directory.read_link("fd/" + std::to_string(descriptor));
    if (link.failed_with(Reason::kPermissionDenied)) return link.problem();
    if (!link || !link->starts_with(kPrefix)) continue;
    std::string_view rest = std::string_view(*link).substr(kPrefix.size());
    if (const auto inode = parse_integer<std::uint64_t>(next_field(rest, ']'))) inodes.insert(*inode);
  }
  return inodes;
}

}  // namespace jvmpulse
