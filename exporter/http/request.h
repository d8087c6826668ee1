#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

// What a route may know of a request. It is valid while the route runs.
struct HttpRequest {
  std::string_view query;  // as sent, without the question mark

  // The decoded value of the query's first parameter of that name.
  std::optional<std::string> parameter(const char* name) const;
};

}  // namespace jvmpulse
