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
  const bool searching = search_.due(now) || (!has_searched_all_ && queues_);
  if (searching) {
    const auto sockets = sockets_to_search();
    if (!sockets) return queues_ = sockets.problem();
    for (const char* table : kTcpTables) listeners_[table].insert(sockets->begin(), sockets->end());
  }
  const auto is_waiting = [](const AcceptQueue& queue) { return queue.connections > 0; };
  if (searching ||
      (is_server() && (now - read_at_ >= kBetweenCalmReads || std::ranges::any_of(*queues_, is_waiting)))) {
    read_at_ = now;
    queues_ = read_listeners();
  }
  return queues_;
}

const Result<std::shared_ptr<const ConnectionScan>>& SocketReader::read_connections(Time now, bool closely) {
  if (!is_server()) {
    if (std::exchange(scanned_at_, std::nullopt)) tracker_ = {};
    if (!queues_) return scan_ = queues_.problem();
    if (!has_searched_all_) return scan_ = Problem{.reason = Reason::kFirstSample};
    return scan_ = std::shared_ptr<const ConnectionScan>();
  }
  if (scan_is_due(now, closely)) {
    scanned_at_ = now;
    scan_ = scan_connections(now);
  }
  return scan_;
}

Result<std::vector<AcceptQueue>> SocketReader::read_listeners() {
  std::map<int, int> by_port;
  for (auto& table : listeners_) {
    const SocketInodes sought = std::exchange(table.second, {});
    if (sought.empty()) continue;
    const auto lines = visit_tcp_table(process_->directory, table.first, [&](const TcpSocket& socket) {
      if (socket.state != TcpSocket::kListening) return false;
      if (sought.contains(socket.inode) && table.second.insert(socket.inode).second) {
        by_port[socket.local_port] += socket.received;
      }
      return table.second.size() < sought.size();
    });
    const bool lacks_ipv6 = table.first.ends_with('6') && lines.failed_with(Reason::kNotFound);
    if (!lines && !lacks_ipv6) return lines.problem();
  }
  std::vector<AcceptQueue> queues;
  queues.reserve(by_port.size());
  for (const auto& [port, connections] : by_port) queues.push_back({port, connections});
  return queues;
}

bool SocketReader::scan_is_due(Time now, bool closely) const {
  if (!scanned_at_) return true;
  if (scan_) {
    const ConnectionScan& newest = **scan_;
    const bool is_new = newest.at - newest.first_at < 2 * kBetweenCloseScans;
    const bool queued =
        std::ranges::any_of(*queues_, [](const auto& queue) { return queue.connections > 1; });
    closely = closely || is_new || queued || newest.suspicious;
  }
  return now - *scanned_at_ >=
         (closely && scan_ ? std::max(kBetweenCloseScans, rest_) : std::max(kBetweenCalmScans, 4 * rest_));
}

Result<std::shared_ptr<const ConnectionScan>> SocketReader::scan_connections(Time now) {
  auto descriptors = process_->directory.list_numbers("fd");
  if (!descriptors) return descriptors.problem();
  std::size_t items = descriptors->size();
  sample(*descriptors);
  auto own = sockets_among(*descriptors);
  if (!own) return own.problem();

  tracker_.begin(now, std::move(*own), *queues_);
  // A JVM opens all its sockets in one family, so the table without its listeners is not worth the walk.
  for (const auto& [table, listeners] : listeners_) {
    if (listeners.empty()) continue;
    const auto lines = visit_tcp_table(process_->directory, table, [&](const TcpSocket& socket) {
      tracker_.add(socket);
      return true;
    });
    items += lines ? *lines : kMostTcpSockets;
    rest_ = kRestForEachItem * static_cast<std::int64_t>(items);
    if (!lines) return lines.problem();
  }
  ConnectionScan scan = tracker_.finish();
  scan.is_sample = stride_ > 1;
  return std::make_shared<const ConnectionScan>(std::move(scan));
}

// The sample only shrinks while the process is large: what entered it would seem newly opened.
void SocketReader::sample(std::vector<int>& descriptors) {
  if (descriptors.size() <= kMostFollowed / 2) stride_ = 1;
  while (descriptors.size() > kMostFollowed * static_cast<std::size_t>(stride_)) stride_ *= 3;
  std::erase_if(descriptors, [&](int descriptor) { return descriptor % stride_ != 0; });
}

Result<SocketInodes> SocketReader::sockets_to_search() {
  auto descriptors = process_->directory.list_numbers("fd");
  if (!descriptors) return descriptors.problem();
  const auto after_some = [&](auto from) {
    return std::ranges::next(from, kSearchedForListeners, descriptors->end());
  };
  const auto lowest_end = after_some(descriptors->begin());
  const auto others = std::upper_bound(lowest_end, descriptors->end(), searched_up_to_);
  const auto others_end = after_some(others);
  const bool is_at_end = others_end == descriptors->end();
  searched_up_to_ = is_at_end ? 0 : *std::prev(others_end);
  has_searched_all_ = has_searched_all_ || is_at_end;
  std::vector<int> searched(descriptors->begin(), lowest_end);
  searched.insert(searched.end(), others, others_end);
  return sockets_among(searched);
}

Result<SocketInodes> SocketReader::sockets_among(const std::vector<int>& descriptors) const {
  constexpr std::string_view kPrefix = "socket:[";
  SocketInodes inodes;
  for (const int descriptor : descriptors) {
    const auto link = process_->directory.read_link("fd/" + std::to_string(descriptor));
    if (link.failed_with(Reason::kPermissionDenied)) return link.problem();
    if (!link || !link->starts_with(kPrefix)) continue;
    std::string_view rest = std::string_view(*link).substr(kPrefix.size());
    if (const auto inode = parse_integer<std::uint64_t>(next_field(rest, ']'))) inodes.insert(*inode);
  }
  return inodes;
}

}  // namespace jvmpulse
