#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exporter/client/server_address.h"
#include "exporter/http/tls/context.h"

// One HTTP request, made with libevent. It follows no redirect, and uses no proxy.
namespace jvmpulse {

struct HttpGet {
  ServerAddress address;
  std::string path_and_query;
  std::string authorization;  // empty for none
  TlsContext tls;             // for https
  std::string tls_name;       // what the certificate must be made out to
  std::chrono::nanoseconds patience{};
  std::size_t most_bytes = 0;
  std::function<bool()> is_unwanted;  // if set, it is asked ten times a second
};

struct HttpAnswer {
  // The values of all headers of that name.
  std::vector<std::string> headers_named(std::string_view name) const;
  // Empty if there is none.
  std::string header(std::string_view name) const;

  int status = 0;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

// Throws std::runtime_error, with a message for the user, if no whole answer came.
HttpAnswer http_get(const HttpGet& request);

}  // namespace jvmpulse
