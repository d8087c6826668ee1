#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

// What a route may know of a request. It is valid while the route runs.
struct HttpRequest {
  std::string_view query;                 // as sent, without the question mark
  std::function<bool()> has_client_left;  // set for a route that shows code

  // The decoded value of the query's first parameter of that name.
  std::optional<std::string> parameter(const char* name) const;
};

// In any letter case.
bool header_token_is(std::string_view token, std::string_view name);

// Whether an Accept-Encoding value allows gzip, by name or through "*", with a quality above zero.
bool accepts_gzip(std::string_view accept_encoding);

struct Credentials {
  std::string user;
  std::string password;
};

// The content of an "Authorization: Basic ..." value; nothing for another scheme or a malformed one.
std::optional<Credentials> parse_basic_credentials(std::string_view authorization);
std::string basic_authorization(const Credentials& credentials);

}  // namespace jvmpulse
