#include "exporter/http/listen_address.h"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <memory>
#include <stdexcept>

#include "base/host_name.h"

namespace jvmpulse {

std::string ListenAddress::text() const {
  return is_ipv6() ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

ListenAddress parse_listen_address(std::string_view text) {
  const auto refusal = [text](std::string_view cause) {
    return std::runtime_error(fmt::format(
        "bad listen address \"{}\": {}; write it like :10147, 127.0.0.1:10147 or [::1]:10147", text, cause));
  };
  if (text.find("://") != std::string_view::npos) throw refusal("it is a URL");
  const auto colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) throw refusal("it has no colon before a port");

  ListenAddress address;
  const auto port = text.substr(colon + 1);
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (error != std::errc{} || end != port.data() + port.size()) {
    throw refusal("the port is not a number from 0 to 65535");
  }
  const auto host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  address.host = bracketed ? host.substr(1, host.size() - 2) : host;
  if (bracketed != address.is_ipv6()) throw refusal("brackets go around an IPv6 address, and nothing else");
  return address;
}

ListenAddress resolve(const ListenAddress& address) {
  if (address.host.empty()) return address;
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host_to_look_up(address.host), "0", &hints, &first); error != 0) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", address.text(), gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  const addrinfo* chosen = first;
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = first;

  std::array<char, NI_MAXHOST> numeric{};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, numeric.data(), numeric.size(), nullptr, 0,
              NI_NUMERICHOST);
  return {numeric.data(), address.port};
}

bool kernel_has_ipv6() {
  const int probe = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe >= 0) close(probe);
  return probe >= 0;
}

}  // namespace jvmpulse
