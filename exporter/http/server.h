#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exporter/http/request.h"
#include "exporter/http/shared_text.h"

namespace jvmpulse {

struct HttpResponse {
  int status = 200;
  std::string content_type;
  std::string body;
  std::shared_ptr<const SharedText> shared_start;  // if set, it is sent ahead of `body`
  bool is_compressed = false;                      // as a file, so gzip would gain nothing
  std::vector<std::pair<std::string, std::string>> headers;
};

// Every answer has it, so that a command can tell jvmpulse from a proxy or another program. Its value goes up
// when the routes can do more for commands.
inline constexpr const char* kApiHeader = "Jvmpulse-Api";

inline HttpResponse plain_refusal(int status, std::string_view text) {
  return {status, "text/plain; charset=utf-8", std::string(text) + '\n'};
}

struct Route {
  std::string path;
  bool needs_password = true;
  // Called on any thread, with a stack as small as 100 KB. Routes that need a password take turns; the others
  // must be quick and thread-safe. What it throws becomes a 500.
  std::function<HttpResponse(const HttpRequest&)> respond;
  // It is closed to most clients (code_access.h). It may take long, so it takes no turn, and must be
  // thread-safe and limit its own requests.
  bool shows_code = false;
  // False for a public route that may wait for a disk. It must be thread-safe and limit its own requests.
  bool takes_turn = true;
};

struct WebSettings {
  std::vector<std::string> listen_addresses;  // ":10147", "localhost:9", "[::1]:10147"
  std::string config_file;                    // TLS and passwords; empty for neither
  bool shares_code = false;                   // with every client
};

// Answers GET and HEAD on exact paths, from construction to destruction, which takes up to two seconds.
class HttpServer {
 public:
  // Throws std::runtime_error, with a message for the user, when it cannot serve as asked.
  HttpServer(const WebSettings& settings, std::vector<Route> routes);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // One per socket, with the port that was bound and no trailing slash: "http://127.0.0.1:41233".
  [[nodiscard]] std::vector<std::string> urls() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

// Throws what HttpServer's constructor would for these addresses and this file, but does not listen.
void validate_web_settings(const WebSettings& settings);

}  // namespace jvmpulse
