#include "exporter/http/responder.h"

#include <civetweb.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "exporter/http/gzip.h"
#include "exporter/http/request.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxUrlBytes = 2048;
constexpr std::chrono::seconds kMaxSendingTime{30};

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

void send_head(mg_connection* connection, const HttpResponse& response, std::size_t length, bool gzipped) {
  const auto add = [connection](const char* name, const std::string& value) {
    mg_response_header_add(connection, name, value.c_str(), -1);
  };
  mg_response_header_start(connection, response.status);
  // civetweb would make this one with gmtime, whose result all threads share.
  add("Date", fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(std::time(nullptr))));
  add("Content-Type", response.content_type);
  add("Content-Length", std::to_string(length));
  add("Cache-Control", "no-store");
  add("Vary", "Accept-Encoding");
  add("X-Content-Type-Options", "nosniff");
  if (gzipped) add("Content-Encoding", "gzip");
  if (response.status == 401) add("WWW-Authenticate", R"(Basic realm="jvmpulse", charset="UTF-8")");
  if (response.status == 405) add("Allow", "GET, HEAD");
  mg_response_header_send(connection);
}

// civetweb's timeout starts anew with each bit of progress, so a slow reader could hold its page for ever.
bool send_by(std::chrono::steady_clock::time_point deadline, mg_connection* connection,
             std::string_view bytes) {
  constexpr std::size_t kPieceBytes = std::size_t{64} << 10;
  while (!bytes.empty() && std::chrono::steady_clock::now() < deadline) {
    const auto piece = bytes.substr(0, kPieceBytes);
    if (std::cmp_not_equal(mg_write(connection, piece.data(), piece.size()), piece.size())) break;
    bytes.remove_prefix(piece.size());
  }
  return bytes.empty();
}

}  // namespace

// A response as it is sent: `start`, which lies in its shared text, and then its body.
struct Responder::Reply {
  explicit Reply(HttpResponse plain, bool compress = false) : response(std::move(plain)), gzipped(compress) {
    if (!response.shared_start) {
      if (gzipped) response.body = gzip(response.body);
    } else if (gzipped) {
      auto packed = response.shared_start->gzip_with(response.body);
      start = packed.start;
      response.body = std::move(packed.end);
    } else {
      start = response.shared_start->plain();
    }
  }

  HttpResponse response;
  bool gzipped;
  std::string_view start;
};

int Responder::answer(mg_connection* connection) {
  const auto [response, gzipped, start] = reply_to(connection);
  const auto deadline = std::chrono::steady_clock::now() + kMaxSendingTime;
  send_head(connection, response, start.size() + response.body.size(), gzipped);
  const bool wants_body = or_empty_view(mg_get_request_info(connection)->request_method) != "HEAD";
  if (wants_body && send_by(deadline, connection, start)) send_by(deadline, connection, response.body);
  return response.status;
}

Responder::Reply Responder::reply_to(const mg_connection* connection) try {
  const mg_request_info& request = *mg_get_request_info(connection);
  const auto method = or_empty_view(request.request_method);
  const auto path = or_empty_view(request.local_uri);
  const auto query = or_empty_view(request.query_string);
  if (method != "GET" && method != "HEAD") return Reply(plain_refusal(405, "Only GET and HEAD are served."));
  if (request_has_body(connection)) return Reply(plain_refusal(413, "A request may not have a body."));
  if (path.size() + query.size() > kMaxUrlBytes) {
    return Reply(plain_refusal(414, fmt::format("A URL may have at most {} bytes.", kMaxUrlBytes)));
  }
  const auto route =
      std::find_if(routes_.begin(), routes_.end(), [path](const Route& each) { return each.path == path; });
  const bool is_probe = route != routes_.end() && !route->needs_password;
  if (!is_probe && !security_.admits(request_header(connection, "Authorization"))) {
    return Reply(plain_refusal(401, "A user name and password are needed."));
  }
  if (route == routes_.end()) return Reply(plain_refusal(404, "There is no such page."));

  // Making a page takes several times its size, so a crowd takes turns. Sending goes on side by side.
  std::unique_lock turn(one_page_at_a_time_, std::defer_lock);
  if (!is_probe) turn.lock();
  return Reply(route->respond({query}), accepts_gzip(request_header(connection, "Accept-Encoding")));
} catch (const std::exception& error) {
  log_error(std::string("cannot answer a request: ") + error.what());
  return Reply(plain_refusal(500, "Internal error; the log has the cause."));
}

}  // namespace jvmpulse
