#include "exporter/http/server.h"

#include <civetweb.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <mutex>
#include <stdexcept>

#include "exporter/http/client_socket.h"
#include "exporter/http/listen_address.h"
#include "exporter/http/responder.h"
#include "exporter/http/security.h"
#include "exporter/http/worker_reserve.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

// civetweb gives each connection a worker, and cannot take it back from a silent client before the timeout.
// These leave room for 150 such clients, and for probes and scrapes besides.
constexpr const char* kHttpWorkers = "160";

std::vector<ListenAddress> usable_addresses(const std::vector<std::string>& texts) {
  if (texts.empty()) throw std::runtime_error("no address to listen on");
  std::vector<ListenAddress> addresses;
  addresses.reserve(texts.size());
  for (const auto& text : texts) addresses.push_back(resolve(parse_listen_address(text)));
  return addresses;
}

// In civetweb's notation "+80" is one socket for IPv4 and IPv6, and a final "s" asks for TLS.
std::string civetweb_ports(const std::vector<ListenAddress>& addresses, bool tls) {
  const auto* everywhere = kernel_has_ipv6() ? "+" : "";
  std::string list;
  for (const auto& address : addresses) {
    if (!list.empty()) list += ',';
    list += address.host.empty() ? fmt::format("{}{}", everywhere, address.port) : address.text();
    if (tls) list += 's';
  }
  return list;
}

// The kernel would queue up to 4 MB for each client that does not read, and charge them to our cgroup.
// Connections inherit this from the listening sockets, which civetweb does not hand out.
void limit_unsent_bytes() {
  constexpr int kMaxUnsentBytes = 128 << 10;
  for (const int descriptor : own_descriptors()) {
    int is_listening = 0;
    socklen_t size = sizeof is_listening;
    if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) == 0 && is_listening != 0)
      setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsentBytes, sizeof kMaxUnsentBytes);
  }
}

}  // namespace

class HttpServer::Running {
 public:
  Running(const WebSettings& settings, std::vector<Route> routes)
      : addresses_(usable_addresses(settings.listen_addresses)),
        security_(settings.config_file),
        responder_(std::move(routes), security_, settings.shares_code),
        context_(start(), mg_stop) {
    limit_unsent_bytes();
    std::vector<mg_server_port> bound(addresses_.size());
    mg_get_server_ports(context_.get(), static_cast<int>(bound.size()), bound.data());
    for (std::size_t i = 0; i < bound.size(); ++i)
      addresses_[i].port = static_cast<std::uint16_t>(bound[i].port);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  // civetweb's threads would notice the end only when their polls time out.
  ~Running() {
    reserve_->release_all();
    for (const ListenAddress& address : addresses_) shut_down_sockets_of(address.port);
  }

  [[nodiscard]] std::vector<std::string> urls() const {
    std::vector<std::string> urls;
    for (auto address : addresses_) {
      if (address.host.empty()) address.host = "localhost";
      urls.push_back((uses_tls() ? "https://" : "http://") + address.text());
    }
    return urls;
  }

 private:
  struct CivetwebLibrary {
    CivetwebLibrary() { mg_init_library(0); }
    CivetwebLibrary(const CivetwebLibrary&) = delete;
    CivetwebLibrary& operator=(const CivetwebLibrary&) = delete;
    ~CivetwebLibrary() { mg_exit_library(); }
  };

  static Running& of(const mg_connection* connection) {
    return *static_cast<Running*>(mg_get_user_data(mg_get_context(connection)));
  }

  static mg_callbacks callbacks() {
    mg_callbacks table{};
    table.begin_request = [](mg_connection* connection) {
      return of(connection).responder_.answer(connection);
    };
    table.init_thread = [](const mg_context* context, int kind) -> void* {
      constexpr int kWorker = 1;
      const auto reserve = static_cast<Running*>(mg_get_user_data(context))->reserve_;
      if (kind == kWorker) reserve->wait_until_needed();
      return nullptr;
    };
    table.init_connection = [](const mg_connection* connection, void** /*data*/) {
      of(connection).reserve_->note_connection();
      return 0;
    };
    table.connection_closed = [](const mg_connection* connection) {
      of(connection).reserve_->note_end_of_connection();
    };
    table.log_message = [](const mg_connection* connection, const char* message) {
      of(connection).note_complaint(message);
      return 1;
    };
    table.external_ssl_ctx = [](void** context, void* self) {
      *context = static_cast<Running*>(self)->security_.listening_context();
      return 1;
    };
    return table;
  }

  [[nodiscard]] bool uses_tls() const { return security_.listening_context() != nullptr; }

  mg_context* start() {
    const auto ports = civetweb_ports(addresses_, uses_tls());
    // clang-format off
    auto options = std::to_array<const char*>({
        "listening_ports", ports.c_str(),
        "num_threads", kHttpWorkers,
        "tcp_nodelay", "1",
        "enable_keep_alive", "no",  // a connection would hold its worker from one scrape to the next
        "request_timeout_ms", "5000",
        "max_request_size", "16384",
        "enable_auth_domain_check", "no",
        nullptr});
    // clang-format on
    // civetweb tells of a connection only after its handshake, in which a silent client ties up a worker too.
    if (uses_tls()) reserve_->release_all();
    const auto table = callbacks();
    if (mg_context* context = mg_start(&table, this, options.data())) return context;
    throw std::runtime_error(fmt::format(
        "cannot start the web server: {}; --web.listen-address chooses where it listens", first_complaint_));
  }

  // Once serving, complaints are about clients: failed handshakes and dropped connections.
  void note_complaint(const char* message) {
    std::call_once(complained_, [&] { first_complaint_ = message; });
    log_debug(std::string("civetweb: ") + message);
  }

  CivetwebLibrary library_;
  std::vector<ListenAddress> addresses_;
  WebSecurity security_;
  Responder responder_;
  std::once_flag complained_;
  std::string first_complaint_;
  std::shared_ptr<WorkerReserve> reserve_ = std::make_shared<WorkerReserve>();  // may outlast a failed start
  std::unique_ptr<mg_context, decltype(&mg_stop)> context_;  // last: its threads use all of the above
};

HttpServer::HttpServer(const WebSettings& settings, std::vector<Route> routes)
    : running_(std::make_unique<Running>(settings, std::move(routes))) {}

HttpServer::~HttpServer() = default;

std::vector<std::string> HttpServer::urls() const { return running_->urls(); }

void validate_web_settings(const WebSettings& settings) {
  usable_addresses(settings.listen_addresses);
  const WebSecurity loads(settings.config_file);
}

}  // namespace jvmpulse
