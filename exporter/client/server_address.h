#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jvmpulse {

// Where a running jvmpulse answers.
struct ServerAddress {
  // As in a Host header: "localhost:10147".
  std::string authority() const;
  // For messages. It has no user and no password.
  std::string url() const;

  bool uses_tls = false;
  std::string host;  // without brackets
  std::uint16_t port = 0;
  std::string path;  // empty, or with a slash at its start and none at its end
  std::string user;
  std::string password;
};

// Reads what people type or paste: "localhost", ":10147", "https://proxy/jvm/#shop". Without a scheme the
// port is jvmpulse's own, and `prefers_tls` chooses the scheme. Throws ConfigError, which never quotes
// `text`.
ServerAddress parse_server_address(std::string_view text, bool prefers_tls = false);

// What comes before one of jvmpulse's own routes in `path`: "/jvm" for "/jvm/metrics".
std::string without_route(std::string path);

}  // namespace jvmpulse
