#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/directory.h"

namespace jvmpulse {

// A line of /proc/PID/net/tcp or tcp6. Those list the sockets of a whole network namespace, listeners first.
struct TcpSocket {
  enum State : std::uint8_t {
    kEstablished = 1,
    kConnecting = 2,
    kTimeWait = 6,
    kClosedByPeer = 8,
    kListening = 10
  };

  int state = 0;
  int local_port = 0;
  std::string_view addresses;  // local and remote, in the kernel's notation
  std::string_view remote;
  int unsent = 0;    // bytes that the peer has not acknowledged
  int received = 0;  // bytes not yet read; of a listener, connections not yet accepted
  std::chrono::milliseconds timer{};
  std::uint64_t inode = 0;
  bool has_received = true;  // any data, ever
};

std::optional<TcpSocket> parse_tcp_socket(std::string_view line);

// "0100007F:1F90" is "127.0.0.1:8080". Empty for anything but the kernel's notation.
std::string readable_address(std::string_view address);

inline constexpr std::size_t kMostTcpSockets = 500'000;

// Calls `visit` for each socket until it answers false, and returns how many lines that took. The kernel
// walks its hash tables as the file is read, which takes milliseconds even if they are empty, so stopping
// among the listeners saves most of the cost.
Result<std::size_t> visit_tcp_table(const Directory& process, const std::string& name,
                                    const std::function<bool(const TcpSocket&)>& visit);

}  // namespace jvmpulse
