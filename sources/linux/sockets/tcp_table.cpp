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
  // sl local_address rem_address st tx_queue:rx_queue tr:when retrnsmt uid timeout inode
  std::array<std::string_view, 10> words;
  for (std::string_view& word : words) word = next_word(line);
  const auto port = parse_tcp_hex<std::uint16_t>(second_of_pair(words[1]));
  const auto state = parse_tcp_hex<std::uint8_t>(words[3]);
  const auto received = parse_tcp_hex<int>(second_of_pair(words[4]));
  const auto inode = parse_integer<std::uint64_t>(words[9]);
  if (!port || !state || !received || !inode) return std::nullopt;
  return TcpSocket{
      .state = *state, .local_port = *port, .remote = words[2], .received = *received, .inode = *inode};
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

void visit_tcp_table(const Directory& process, const std::string& name,
                     const std::function<bool(const TcpSocket&)>& visit) {
  constexpr std::uint64_t kMostBytes = std::uint64_t{16} << 20;  // about 100,000 sockets
  const auto file = process.open_kernel_file(name);
  if (!file) return;  // as tcp6 is without IPv6
  std::array<char, 512> buffer;
  std::string pending;
  for (std::uint64_t offset = 0; offset < kMostBytes && pending.size() < buffer.size();) {
    const auto piece = file->read_at(offset, buffer);
    if (!piece || piece->empty()) return;
    offset += piece->size();
    pending += *piece;
    const std::size_t whole = pending.rfind('\n') + 1;
    for (std::string_view lines(pending.data(), whole); !lines.empty();) {
      if (const auto socket = parse_tcp_socket(next_line(lines)); socket && !visit(*socket)) return;
    }
    pending.erase(0, whole);
  }
}

}  // namespace jvmpulse
