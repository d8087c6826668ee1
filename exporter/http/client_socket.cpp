#include "exporter/http/client_socket.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <string>

namespace jvmpulse {
namespace {

struct SocketEnd {
  std::string address;
  std::string port;
};

// Empty for a descriptor that is no such socket.
SocketEnd socket_end(int descriptor, int (*get_name)(int, sockaddr*, socklen_t*)) {
  sockaddr_storage storage{};
  auto* const name = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, 64> address{};
  std::array<char, 8> port{};
  if (get_name(descriptor, name, &size) != 0 ||
      getnameinfo(name, size, address.data(), address.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {};
  }
  return {address.data(), port.data()};
}

}  // namespace

std::vector<int> own_descriptors() {
  std::vector<int> descriptors;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
    descriptors.push_back(std::stoi(entry.path().filename()));
  return descriptors;
}

void shut_down_sockets_of(int server_port) {
  for (const int descriptor : own_descriptors()) {
    if (socket_end(descriptor, getsockname).port == std::to_string(server_port))
      ::shutdown(descriptor, SHUT_RDWR);
  }
}

ClientSocket::ClientSocket(std::string_view client_address, int client_port, int server_port) {
  for (const int descriptor : own_descriptors()) {
    const SocketEnd peer = socket_end(descriptor, getpeername);
    if (peer.address == client_address && peer.port == std::to_string(client_port) &&
        socket_end(descriptor, getsockname).port == std::to_string(server_port)) {
      descriptor_ = descriptor;
      return;
    }
  }
}

bool ClientSocket::has_hung_up() const {
  pollfd watched{.fd = descriptor_.value_or(-1), .events = POLLRDHUP};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace jvmpulse
