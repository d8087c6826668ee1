#include "exporter/client/http_get.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <fmt/format.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <system_error>

#include "base/clock.h"
#include "base/file.h"
#include "base/format.h"
#include "base/host_name.h"
#include "exporter/http/request.h"

namespace jvmpulse {
namespace {

constexpr ev_ssize_t kMostAnswerHeaderBytes = 64 << 10;

// While it lives, a write to a connection that has closed fails, and does not end the process.
class SigpipeBlock {
 public:
  SigpipeBlock() {
    ::sigemptyset(&pipe_);
    ::sigaddset(&pipe_, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
  }
  SigpipeBlock(const SigpipeBlock&) = delete;
  SigpipeBlock& operator=(const SigpipeBlock&) = delete;
  ~SigpipeBlock() {
    const timespec no_wait{};
    ::sigtimedwait(&pipe_, nullptr, &no_wait);
    ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t pipe_{};
  sigset_t before_{};
};

// The request to one of the host's addresses.
class HttpExchange {
 public:
  HttpExchange(const HttpGet& request, const char* numeric_host) : request_(request) {
    bufferevent* channel = request.address.uses_tls ? open_tls() : nullptr;
    connection_.reset(evhttp_connection_base_bufferevent_new(events_.get(), nullptr, channel, numeric_host,
                                                             request.address.port));
    if (!connection_) throw std::bad_alloc();
    evhttp_connection_set_max_headers_size(connection_.get(), kMostAnswerHeaderBytes);
    evhttp_connection_set_max_body_size(connection_.get(), static_cast<ev_ssize_t>(request.most_bytes));
    // Its own timeout starts anew with each byte, so it is put out of the way.
    evhttp_connection_set_timeout(connection_.get(),
                                  static_cast<int>(request.patience / std::chrono::seconds(1)) + 60);
  }
  HttpExchange(const HttpExchange&) = delete;
  HttpExchange& operator=(const HttpExchange&) = delete;

  // Nothing if the connection failed for no known cause.
  std::optional<HttpAnswer> run(std::chrono::nanoseconds deadline) {
    send();
    const timeval beat{.tv_sec = 0, .tv_usec = 100'000};
    while (!is_over_) {
      if (steady_now() >= deadline || (request_.is_unwanted && request_.is_unwanted())) {
        fail(fmt::format("gave no whole answer in {}; --server.timeout allows more",
                         time_span(std::chrono::duration<double>(request_.patience).count())));
      }
      event_base_loopexit(events_.get(), &beat);
      event_base_dispatch(events_.get());
      // libevent sets no limit on the line that starts a chunk.
      if (evbuffer_get_length(bufferevent_get_input(channel())) > request_.most_bytes) fail_as_too_long();
    }
    if (!answer_) explain_failure();
    return std::move(answer_);
  }

 private:
  bufferevent* channel() const { return evhttp_connection_get_bufferevent(connection_.get()); }

  bufferevent* open_tls() {
    SSL* tls = SSL_new(request_.tls.get());
    if (tls == nullptr) throw std::bad_alloc();
    std::string name = request_.tls_name;
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), name.c_str()) != 1) {
      X509_VERIFY_PARAM_set1_host(SSL_get0_param(tls), name.c_str(), name.size());
      SSL_ctrl(tls, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
    }
    SSL_set_ex_data(tls, 0, &certificate_error_);
    SSL_set_verify(tls, SSL_VERIFY_PEER, [](int is_valid, X509_STORE_CTX* store) {
      const auto* of =
          static_cast<SSL*>(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
      if (is_valid == 0) *static_cast<int*>(SSL_get_ex_data(of, 0)) = X509_STORE_CTX_get_error(store);
      return is_valid;
    });
    bufferevent* channel = bufferevent_openssl_socket_new(events_.get(), -1, tls, BUFFEREVENT_SSL_CONNECTING,
                                                          BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
    if (channel == nullptr) throw std::bad_alloc();
    bufferevent_openssl_set_allow_dirty_shutdown(channel, 1);
    return channel;
  }

  void send() {
    evhttp_request* message = evhttp_request_new(
        [](evhttp_request* answered, void* self) { static_cast<HttpExchange*>(self)->take(answered); }, this);
    if (message == nullptr) throw std::bad_alloc();
    evhttp_request_set_error_cb(message, [](evhttp_request_error error, void* self) {
      static_cast<HttpExchange*>(self)->error_ = error;
    });
    evkeyvalq* headers = evhttp_request_get_output_headers(message);
    evhttp_add_header(headers, "Host", request_.address.authority().c_str());
    evhttp_add_header(headers, "User-Agent", "jvmpulse/" JVMPULSE_VERSION);
    evhttp_add_header(headers, "Connection", "close");
    if (!request_.authorization.empty())
      evhttp_add_header(headers, "Authorization", request_.authorization.c_str());
    if (evhttp_make_request(connection_.get(), message, EVHTTP_REQ_GET, request_.path_and_query.c_str()) != 0)
      is_over_ = true;
  }

  void take(evhttp_request* answered) {
    is_over_ = true;
    event_base_loopbreak(events_.get());
    if (answered == nullptr || evhttp_request_get_response_code(answered) == 0) return;
    HttpAnswer& answer = answer_.emplace(HttpAnswer{.status = evhttp_request_get_response_code(answered)});
    for (const evkeyval* header = evhttp_request_get_input_headers(answered)->tqh_first; header != nullptr;
         header = header->next.tqe_next)
      answer.headers.emplace_back(header->key, header->value);
    evbuffer* body = evhttp_request_get_input_buffer(answered);
    answer.body.resize(evbuffer_get_length(body));
    evbuffer_remove(body, answer.body.data(), answer.body.size());
  }

  [[noreturn]] void fail(std::string_view predicate) const {
    throw std::runtime_error(fmt::format("{} {}", request_.address.url(), predicate));
  }

  [[noreturn]] void fail_as_too_long() const {
    fail(fmt::format("sends a broken answer, or more than the limit of {} MiB", request_.most_bytes >> 20));
  }

  void explain_failure() const {
    if (certificate_error_ == X509_V_ERR_HOSTNAME_MISMATCH ||
        certificate_error_ == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      fail(fmt::format(
          "has a certificate that is not made out to the name {}; --server.name gives the name to expect",
          request_.tls_name));
    }
    if (certificate_error_ != X509_V_OK) {
      const bool is_a_matter_of_time = certificate_error_ == X509_V_ERR_CERT_HAS_EXPIRED ||
                                       certificate_error_ == X509_V_ERR_CERT_NOT_YET_VALID;
      fail(fmt::format("has a certificate that is not trusted ({}){}",
                       X509_verify_cert_error_string(certificate_error_),
                       is_a_matter_of_time ? "" : "; give its CA with --server.ca-file"));
    }
    for (unsigned long code = 0; request_.tls && (code = bufferevent_get_openssl_error(channel())) != 0;) {
      if (ERR_GET_LIB(code) == ERR_LIB_SSL) explain_tls_failure(code);
    }
    if (error_ == EVREQ_HTTP_DATA_TOO_LONG) fail_as_too_long();
    if (error_ == EVREQ_HTTP_INVALID_HEADER)
      fail("is not jvmpulse: its answer is not HTTP, or has endless headers");
  }

  void explain_tls_failure(unsigned long code) const {
    const int reason = ERR_GET_REASON(code);
    if (reason == SSL_R_UNEXPECTED_EOF_WHILE_READING) return;
    if (reason == SSL_R_WRONG_VERSION_NUMBER || reason == SSL_R_PACKET_LENGTH_TOO_LONG)
      fail("does not speak TLS; try http://");
    const char* words = ERR_reason_error_string(code);
    const bool is_alert = reason >= SSL_AD_REASON_OFFSET;
    fail(fmt::format(
        "fails in TLS ({}){}", words != nullptr ? words : "unknown cause",
        is_alert
            ? "; it may want a client certificate that it trusts: --server.cert-file and --server.key-file"
            : ""));
  }

  const HttpGet& request_;
  bool is_over_ = false;
  int certificate_error_ = X509_V_OK;
  std::optional<evhttp_request_error> error_;
  std::optional<HttpAnswer> answer_;
  std::unique_ptr<event_base, decltype(&event_base_free)> events_{event_base_new(), event_base_free};
  std::unique_ptr<evhttp_connection, decltype(&evhttp_connection_free)> connection_{nullptr,
                                                                                    evhttp_connection_free};
};

// libevent does not say why a connection failed, so this tries again. Zero if it succeeds.
int connection_error_of(const addrinfo& address) {
  const Descriptor socket(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket) return errno;
  const timeval patience{.tv_sec = 2, .tv_usec = 0};
  ::setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  if (::connect(socket.number(), address.ai_addr, address.ai_addrlen) == 0) return 0;
  return errno == EINPROGRESS ? ETIMEDOUT : errno;
}

}  // namespace

std::vector<std::string> HttpAnswer::headers_named(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : headers) {
    if (header_token_is(key, name)) values.push_back(value);
  }
  return values;
}

std::string HttpAnswer::header(std::string_view name) const {
  const std::vector<std::string> values = headers_named(name);
  return values.empty() ? "" : values.front();
}

HttpAnswer http_get(const HttpGet& request) {
  const ServerAddress& server = request.address;
  const auto deadline = steady_now() + request.patience;
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error =
          ::getaddrinfo(host_to_look_up(server.host), std::to_string(server.port).c_str(), &wanted, &first))
    throw std::runtime_error(
        fmt::format("cannot find the host of {}: {}", server.url(), ::gai_strerror(error)));
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> addresses(first, ::freeaddrinfo);
  static std::once_flag silenced;
  std::call_once(silenced, event_set_log_callback, [](int /*severity*/, const char* /*message*/) {});
  const SigpipeBlock sigpipe_block;

  int error = 0;
  for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    ::getnameinfo(address->ai_addr, address->ai_addrlen, host.data(), host.size(), nullptr, 0,
                  NI_NUMERICHOST);
    if (auto answer = HttpExchange(request, host.data()).run(deadline)) return std::move(*answer);
    const int of_this_address = connection_error_of(*address);
    if (of_this_address == 0) {
      throw std::runtime_error(fmt::format("{} closed the connection before it had answered in full; {}",
                                           server.url(),
                                           server.uses_tls ? "it may want a client certificate, or speak http"
                                                           : "if it speaks TLS, write https://"));
    }
    if (error != ECONNREFUSED) error = of_this_address;
  }
  throw std::runtime_error(
      fmt::format("cannot connect to {}: {}{}", server.url(), std::generic_category().message(error),
                  error == ECONNREFUSED ? "; is jvmpulse running there, on this port?" : ""));
}

}  // namespace jvmpulse
