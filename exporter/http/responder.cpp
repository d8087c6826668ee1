#include "exporter/http/responder.h"

#include <civetweb.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>
#include <utility>

#include "base/text.h"
#include "exporter/http/client_socket.h"
#include "exporter/http/code_access.h"
#include "exporter/http/gzip.h"
#include "exporter/http/request.h"
#include "exporter/log.h"
#include "exporter/record/record_reader.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxUrlBytes = 2048;
constexpr std::size_t kMaxBytesInFlight = std::size_t{32} << 20;
constexpr std::chrono::seconds kMaxSendingTime{30};

std::string_view or_empty_view(const char* text) { return text != nullptr ? text : ""; }

std::string_view request_header(const mg_connection* connection, const char* name) {
  return or_empty_view(mg_get_header(connection, name));
}

bool request_has_body(const mg_connection* connection) {
  return mg_get_request_info(connection)->content_length > 0 ||
         !request_header(connection, "Transfer-Encoding").empty();
}

// TLS has verified a certificate that it lets through.
CodeClient code_client_of(const mg_request_info& request, bool has_passed_password) {
  CodeClient client{.is_authenticated = has_passed_password || request.client_cert != nullptr,
                    .address = request.remote_addr,
                    .http_version = or_empty_view(request.http_version),
                    .may_have_more_headers = request.num_headers >= MG_MAX_HEADERS};
  for (const mg_header& header :
       std::span(request.http_headers, static_cast<std::size_t>(request.num_headers)))
    client.headers.emplace_back(or_empty_view(header.name), or_empty_view(header.value));
  return client;
}

void send_head(mg_connection* connection, int status, const std::string& content_type, std::size_t length,
               bool gzipped, const std::vector<std::pair<std::string, std::string>>& headers) {
  const auto add = [connection](const char* name, const std::string& value) {
    mg_response_header_add(connection, name, value.c_str(), -1);
  };
  mg_response_header_start(connection, status);
  // civetweb would make this one with gmtime, whose result all threads share.
  add("Date", fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(std::time(nullptr))));
  add("Content-Type", content_type);
  add("Content-Length", std::to_string(length));
  add("Cache-Control", "no-store");
  add("Vary", "Accept-Encoding");
  add("X-Content-Type-Options", "nosniff");
  add(kApiHeader, "1");
  for (const auto& [name, value] : headers) add(name.c_str(), printable(value));
  if (gzipped) add("Content-Encoding", "gzip");
  if (status == 401) add("WWW-Authenticate", R"(Basic realm="jvmpulse", charset="UTF-8")");
  if (status == 405) add("Allow", "GET, HEAD");
  if (status == 429) add("Retry-After", "1");
  // Without this, `go tool pprof` does not show the text of a refusal.
  if (or_empty_view(mg_get_request_info(connection)->local_uri).starts_with("/debug/pprof/"))
    add("X-Go-Pprof", "1");
  mg_response_header_send(connection);
}

// civetweb's timeout starts anew with each bit of progress, so a slow reader could hold its page for ever.
bool send_by(std::chrono::steady_clock::time_point deadline, mg_connection* connection,
             BodiesInFlight::Transfer& transfer) {
  while (transfer.bytes_left() > 0) {
    const std::optional<std::string> piece = transfer.next_piece();
    if (!piece || std::chrono::steady_clock::now() >= deadline) return false;
    if (std::cmp_not_equal(mg_write(connection, piece->data(), piece->size()), piece->size())) return false;
  }
  return true;
}

}  // namespace

// A response as it is sent: its shared text, if it has one, and then its own body.
struct Responder::Reply {
  explicit Reply(HttpResponse response, bool compress = false)
      : status(response.status),
        content_type(std::move(response.content_type)),
        headers(std::move(response.headers)),
        gzipped(compress && !response.is_compressed) {
    if (const auto& shared = response.shared_start) {
      start = gzipped ? shared->gzipped().bytes() : shared->plain();
      if (gzipped) response.body = shared->gzipped().ending(response.body);
    } else if (gzipped) {
      response.body = gzip(response.body);
    }
    end = std::make_shared<const std::string>(std::move(response.body));
  }

  int status;
  std::string content_type;
  std::vector<std::pair<std::string, std::string>> headers;
  bool gzipped;
  std::shared_ptr<const std::string> start = std::make_shared<const std::string>();
  std::shared_ptr<const std::string> end;
};

Responder::Responder(std::vector<Route> routes, WebSecurity& security, bool shares_code)
    : routes_(std::move(routes)),
      security_(security),
      shares_code_(shares_code),
      bodies_(kMaxBytesInFlight) {}

int Responder::answer(mg_connection* connection) {
  Reply reply = reply_to(connection);
  BodiesInFlight::Transfer start(bodies_, std::move(reply.start));
  BodiesInFlight::Transfer end(bodies_, std::move(reply.end));
  const auto deadline = std::chrono::steady_clock::now() + kMaxSendingTime;
  send_head(connection, reply.status, reply.content_type, start.bytes_left() + end.bytes_left(),
            reply.gzipped, reply.headers);
  const bool wants_body = or_empty_view(mg_get_request_info(connection)->request_method) != "HEAD";
  if (wants_body && send_by(deadline, connection, start)) send_by(deadline, connection, end);
  return reply.status;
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
  const bool shows_code = route != routes_.end() && route->shows_code;
  const bool is_password_checked = shows_code && security_.has_passwords();  // first: a user may be added
  if (!is_probe && !security_.admits(request_header(connection, "Authorization"))) {
    return Reply(plain_refusal(401, "A user name and password are needed."));
  }
  if (route == routes_.end()) return Reply(plain_refusal(404, "There is no such page."));
  const bool compress = accepts_gzip(request_header(connection, "Accept-Encoding"));

  if (shows_code) {
    const auto why_not =
        shares_code_ ? std::nullopt : why_code_is_withheld(code_client_of(request, is_password_checked));
    if (why_not) return Reply(plain_refusal(403, fmt::format("{} {}", *why_not, kWaysToSeeCode)));
    // Only once a route waits, since the search takes a system call for each descriptor.
    std::optional<ClientSocket> socket;
    const auto has_client_left = [&] {
      if (!socket) socket.emplace(request.remote_addr, request.remote_port, request.server_port);
      return socket->has_hung_up();
    };
    return Reply(route->respond({query, has_client_left}), compress);
  }

  // Making a page takes several times its size, so a crowd takes turns. Sending goes on side by side.
  std::unique_lock turn(one_page_at_a_time_, std::defer_lock);
  if (!is_probe && route->takes_turn) turn.lock();
  return Reply(route->respond({query}), compress);
} catch (const RecordError& error) {
  return Reply(plain_refusal(503, "The record cannot be read just now: " + printable(error.what())));
} catch (const std::exception& error) {
  log_error(std::string("cannot answer a request: ") + error.what());
  return Reply(plain_refusal(500, "Internal error; the log has the cause."));
}

}  // namespace jvmpulse
