#include "exporter/http/responder.h"

#include <civetweb.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "exporter/http/gzip.h"
#include "exporter/http/headers.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxUrlBytes = 2048;

std::string_view or_empty_view(const char* text) { return text != nullptr ? text : ""; }

std::string_view request_header(const mg_connection* connection, const char* name) {
  return or_empty_view(mg_get_header(connection, name));
}

HttpResponse plain_refusal(int status, std::string_view text) {
  return {status, "text/plain; charset=utf-8", fmt::format("{}\n", text)};
}

bool request_has_body(const mg_connection* connection) {
  return mg_get_request_info(connection)->content_length > 0 ||
         !request_header(connection, "Transfer-Encoding").empty();
}

bool client_wants_keep_alive(const mg_connection* connection) {
  const char* wish = mg_get_header(connection, "Connection");
  if (wish != nullptr) return strcasecmp(wish, "keep-alive") == 0;
  return or_empty_view(mg_get_request_info(connection)->http_version) == "1.1";
}

std::string response_head(const mg_connection* connection, const HttpResponse& response, bool gzipped,
                          bool kept_alive) {
  auto head = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "Cache-Control: no-store\r\nVary: Accept-Encoding\r\nX-Content-Type-Options: nosniff\r\n",
      response.status, mg_get_response_code_text(connection, response.status), response.content_type,
      response.body.size(), kept_alive ? "keep-alive" : "close");
  if (gzipped) head += "Content-Encoding: gzip\r\n";
  if (response.status == 401) head += "WWW-Authenticate: Basic realm=\"jvmpulse\", charset=\"UTF-8\"\r\n";
  if (response.status == 405) head += "Allow: GET, HEAD\r\n";
  return head + "\r\n";
}

bool write_all(mg_connection* connection, std::string_view bytes) {
  return std::cmp_equal(mg_write(connection, bytes.data(), bytes.size()), bytes.size());
}

}  // namespace

int Responder::answer(mg_connection* connection) {
  HttpResponse response;
  bool gzipped = false;
  try {
    response = route(connection);
    if (response.status == 200 && accepts_gzip(request_header(connection, "Accept-Encoding"))) {
      response.body = gzip(response.body);
      gzipped = true;
    }
  } catch (const std::exception& error) {
    log_error(std::string("cannot answer a request: ") + error.what());
    response = plain_refusal(500, "Internal error; the log has the cause.");
  }
  const bool kept_alive = response.status != 401 && keep_alive(connection);
  if (!kept_alive) mg_disable_connection_keep_alive(connection);

  const bool wants_body = or_empty_view(mg_get_request_info(connection)->request_method) != "HEAD";
  const bool sent = write_all(connection, response_head(connection, response, gzipped, kept_alive)) &&
                    (!wants_body || write_all(connection, response.body));
  // Otherwise each further request of a client that does not read would wait out the timeout again.
  if (!sent) mg_disable_connection_keep_alive(connection);
  return response.status;
}

HttpResponse Responder::route(const mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const auto method = or_empty_view(request.request_method);
  const auto path = or_empty_view(request.local_uri);
  const auto query = or_empty_view(request.query_string);
  if (method != "GET" && method != "HEAD") return plain_refusal(405, "Only GET and HEAD are served.");
  if (request_has_body(connection)) return plain_refusal(413, "A request may not have a body.");
  if (path.size() + query.size() > kMaxUrlBytes) {
    return plain_refusal(414, fmt::format("A URL may have at most {} bytes.", kMaxUrlBytes));
  }
  const auto found =
      std::find_if(routes_.begin(), routes_.end(), [path](const Route& each) { return each.path == path; });
  const bool is_open = found != routes_.end() && !found->needs_password;
  if (!is_open && !security_.admits(request_header(connection, "Authorization"))) {
    return plain_refusal(401, "A user name and password are needed.");
  }
  return found != routes_.end() ? found->respond({query}) : plain_refusal(404, "There is no such page.");
}

// A connection's user data is set while it holds one of the kMaxKeptAlive places.
bool Responder::keep_alive(mg_connection* connection) {
  if (request_has_body(connection) || !client_wants_keep_alive(connection)) return false;
  if (mg_get_user_connection_data(connection) != nullptr) return true;
  if (++kept_alive_ > kMaxKeptAlive) {
    --kept_alive_;
    return false;
  }
  mg_set_user_connection_data(connection, this);
  return true;
}

void Responder::on_close(const mg_connection* connection) {
  if (mg_get_user_connection_data(connection) != nullptr) --kept_alive_;
}

}  // namespace jvmpulse
