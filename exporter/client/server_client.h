#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exporter/client/http_get.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// --server and the flags that go with it.
struct ServerOptions {
  bool is_given() const { return url.has_value(); }

  std::optional<std::string> url;
  std::string user;
  std::string password_file;
  std::string password;  // from the environment; the file beats it
  ClientTlsFiles tls;
  std::string tls_name;  // if it is not the URL's host
  std::chrono::nanoseconds timeout = std::chrono::seconds(10);
};

using ServerParameters = std::vector<std::pair<std::string, std::string>>;

struct ServerRequest {
  std::string path;
  ServerParameters parameters;  // those with no value are left out
  std::string_view content_type = "application/json";
  std::chrono::nanoseconds work{};  // how long the server may work on it, on top of the timeout
  std::size_t most_bytes = std::size_t{64} << 20;
  std::function<bool()> is_unwanted;  // if set, it is asked ten times a second
};

using ServerAnswer = HttpAnswer;

// Asks a running jvmpulse. It throws ConfigError for a mistake in the options, TargetChoiceError where the
// server knows no such target, and else std::runtime_error. No message holds the password. Thread-safe.
class ServerClient {
 public:
  // Makes sure that a jvmpulse answers there, and that it is new enough.
  explicit ServerClient(const ServerOptions& options);

  std::string url() const { return common_.address.url(); }
  ServerAnswer get(const ServerRequest& request) const;

  // What `read` makes of the answer's JSON. It may throw what nlohmann::json does for a wrong shape.
  template <typename Read>
  auto read_json(const ServerAnswer& answer, Read read,
                 const StatusJson::parser_callback_t& filter = {}) const {
    try {
      return read(parse(answer, filter));
    } catch (const StatusJson::exception&) {
      reject_shape();
    }
  }

 private:
  ServerAnswer fetch(const ServerRequest& request) const;
  void greet();
  [[noreturn]] void explain_stranger(const ServerAnswer& answer) const;
  void reject_refusal_of_access(const ServerAnswer& answer) const;
  std::string quoted_text(const ServerAnswer& answer) const;
  StatusJson parse(const ServerAnswer& answer, const StatusJson::parser_callback_t& filter) const;
  [[noreturn]] void reject_shape() const;

  HttpGet common_;
};

// Lines from a server, made fit for a terminal: of the control characters only newlines and tabs stay.
std::string terminal_text(std::string_view text);

}  // namespace jvmpulse
