#include "sources/linux/sockets/tcp_table.h"

#include <arpa/inet.h>

#include <array>
#include <charconv>

#include "base/text.h"

namespace jvmpulse {
namespace {

template <typename Integer>
std::optional<Integer> parse_tcp_hex(std::string_view text) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string_view second_of_pair(std::string_view pair) {
  next_field(pair, ':');
  return pair;
}

}  // namespace

std::optional<TcpSocket> parse_tcp_socket(std::string_view line) {
  // sl local_address rem_address st tx_queue:rx_queue tr:when retrnsmt uid timeout inode references
  // pointer rto ato
  std::array<std::string_view, 14> words;
  for (std::string_view& word : words) word = next_word(line);
  const auto port = parse_tcp_hex<std::uint16_t>(second_of_pair(words[1]));
  const auto state = parse_tcp_hex<std::uint8_t>(words[3]);
  const auto received = parse_tcp_hex<int>(second_of_pair(words[4]));
  const auto inode = parse_integer<std::uint64_t>(words[9]);
  if (!port || !state || !received || !inode) return std::nullopt;
  constexpr std::chrono::milliseconds kClockTick{10};
  return TcpSocket{.state = *state,
                   .local_port = *port,
                   .addresses = {words[1].begin(), words[2].end()},
                   .remote = words[2],
                   .unsent = parse_tcp_hex<int>(next_field(words[4], ':')).value_or(0),
                   .received = *received,
                   .timer = kClockTick * parse_tcp_hex<int>(second_of_pair(words[5])).value_or(0),
                   .inode = *inode,
                   // The timeout of delayed acknowledgements is set by the first data that arrives. A kernel
                   // that only imitates Linux has no retransmission timeout either.
                   .has_received = words[13] != "0" || words[12] == "0"};
}

std::string readable_address(std::string_view address) {
  constexpr std::size_t kWordDigits = 8;
  const std::string_view host = next_field(address, ':');
  const auto port = parse_tcp_hex<std::uint16_t>(address);
  std::array<std::uint32_t, 4> words{};  // printed as this machine holds them in memory
  const std::size_t count = host.size() / kWordDigits;
  if (!port || (count != 1 && count != words.size())) return "";
  for (std::size_t index = 0; index < count; ++index) {
    words[index] = parse_tcp_hex<std::uint32_t>(host.substr(index * kWordDigits, kWordDigits)).value_or(0);
  }
  // Java reaches IPv4 peers through IPv6 sockets.
  const bool mapped = count > 1 && words[0] == 0 && words[1] == 0 && words[2] == htonl(0xffff);
  const bool v4 = count == 1 || mapped;
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(v4 ? AF_INET : AF_INET6, &words[mapped ? 3 : 0], text.data(), INET6_ADDRSTRLEN);
  const std::string name = text.data();
  return (v4 ? name : '[' + name + ']') + ':' + std::to_string(*port);
}

Result<std::size_t> visit_tcp_table(const Directory& process, const std::string& name,
                                    const std::function<bool(const TcpSocket&)>& visit) {
  const auto file = process.open_kernel_file(name);
  if (!file) return file.problem();
  std::array<char, 4096> buffer;
  std::size_t wanted = 512;  // small while among the listeners, lest the kernel walk on past them
  std::size_t lines = 0;
  std::string pending;
  for (std::uint64_t offset = 0; lines <= kMostTcpSockets;) {
    const auto piece = file->read_at(offset, std::span(buffer).first(wanted));
    if (!piece) return piece.problem();
    if (piece->empty()) return lines;
    offset += piece->size();
    pending += *piece;
    const std::size_t whole = pending.rfind('\n') + 1;
    for (std::string_view rest(pending.data(), whole); !rest.empty(); ++lines) {
      const auto socket = parse_tcp_socket(next_line(rest));
      if (!socket) continue;
      if (!visit(*socket)) return lines;
      if (socket->state != TcpSocket::kListening) wanted = buffer.size();
    }
    pending.erase(0, whole);
    if (pending.size() > buffer.size()) {
      return Problem{Reason::kMalformed, file->path() + ": not a table of sockets"};
    }
  }
  return Problem{Reason::kTooLarge, file->path() + ": more than 500,000 sockets"};
}

}  // namespace jvmpulse
