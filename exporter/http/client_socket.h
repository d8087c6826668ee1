#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace jvmpulse {

// civetweb hands out none of its sockets, so they are sought among these.
std::vector<int> own_descriptors();
// The listener and its connections. That wakes any thread that waits on one.
void shut_down_sockets_of(int server_port);

// The socket of a request that is being answered. It must not outlive the request.
class ClientSocket {
 public:
  ClientSocket(std::string_view client_address, int client_port, int server_port);

  // Whether the client has closed its end. False if the socket was not found.
  bool has_hung_up() const;

 private:
  std::optional<int> descriptor_;
};

}  // namespace jvmpulse
