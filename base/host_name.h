#pragma once

#include <strings.h>

#include <string>

namespace jvmpulse {

// `host` as getaddrinfo's first argument. Null stands for the loopback addresses, so that "localhost" needs
// no /etc/hosts, and is never asked of a name server (RFC 6761).
inline const char* host_to_look_up(const std::string& host) {
  return ::strcasecmp(host.c_str(), "localhost") == 0 ? nullptr : host.c_str();
}

}  // namespace jvmpulse
