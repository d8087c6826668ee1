#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jvmpulse {

struct ListenAddress {
  std::string host;  // without brackets; empty for every interface
  std::uint16_t port = 0;

  [[nodiscard]] bool is_ipv6() const { return host.find(':') != std::string::npos; }
  [[nodiscard]] std::string text() const;
  bool operator==(const ListenAddress&) const = default;
};

// Reads "HOST:PORT", "[IPV6]:PORT" or ":PORT". Throws std::runtime_error.
ListenAddress parse_listen_address(std::string_view text);

// The same address with a numeric host, IPv4 where a name has both. Throws std::runtime_error.
ListenAddress resolve(const ListenAddress& address);

// False where the kernel was built or booted without IPv6.
bool kernel_has_ipv6();

}  // namespace jvmpulse
