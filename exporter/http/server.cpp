#include "exporter/http/server.h"

#include <civetweb.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <stdexcept>

#include "exporter/http/listen_address.h"
#include "exporter/http/responder.h"
#include "exporter/http/security.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

// civetweb gives each connection a thread. These leave room for the kept-alive ones, thirty that stall,
// and real work besides.
constexpr const char* kHttpWorkers = "48";

bool civetweb_has_ipv6() { return mg_check_feature(MG_FEATURES_IPV6) != 0; }

std::vector<ListenAddress> usable_addresses(const std::vector<std::string>& texts) {
  if (texts.empty()) throw std::runtime_error("no address to listen on");
  std::vector<ListenAddress> addresses;
  for (const auto& text : texts) {
    auto address = resolve(parse_listen_address(text));
    if (address.is_ipv6() && !civetweb_has_ipv6()) {
      throw std::runtime_error(
          fmt::format("cannot listen on {}: this build uses the system's civetweb, which has no IPv6; use "
                      "the image or the "
                      ".deb, or build as docs/tls.md says",
                      text));
    }
    addresses.push_back(std::move(address));
  }
  return addresses;
}

// In civetweb's notation "+80" is one socket for IPv4 and IPv6, and a final "s" asks for TLS.
std::string civetweb_ports(const std::vector<ListenAddress>& addresses, bool tls) {
  const auto* everywhere = civetweb_has_ipv6() && kernel_has_ipv6() ? "+" : "";
  std::string list;
  for (const auto& address : addresses) {
    if (!list.empty()) list += ',';
    list += address.host.empty() ? fmt::format("{}{}", everywhere, address.port) : address.text();
    if (tls) list += 's';
  }
  return list;
}

// From "cannot bind to [IPv6 ]+80s: 98 (Address already in use)", the address and the cause.
std::string explain_start_failure(const std::string& complaint) {
  const auto end = complaint.rfind(": ");
  const auto cause = complaint.rfind('(');
  if (!complaint.starts_with("cannot bind to ") || end == std::string::npos || cause == std::string::npos) {
    return "cannot start the web server: " + complaint;
  }
  const auto start = complaint.find_last_of(" +", end) + 1;
  auto address = complaint.substr(start, end - start);
  if (address.ends_with('s')) address.pop_back();
  return fmt::format("cannot listen on {}{}: {}; choose another address with --web.listen-address",
                     address.find(':') == std::string::npos ? ":" : "", address,
                     complaint.substr(cause + 1, complaint.size() - cause - 2));
}

// civetweb's threads notice a stop only when their two-second poll ends. Closing the reading side of its
// sockets ends those polls now, and lets responses that are under way finish.
void wake_sockets_on(const std::vector<ListenAddress>& addresses) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const auto descriptor = static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    sockaddr_in6 local{};  // the port is at the same offset in both families
    socklen_t size = sizeof local;
    if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&local), &size) != 0) continue;
    if (local.sin6_family != AF_INET && local.sin6_family != AF_INET6) continue;
    const auto is_local = [&local](const ListenAddress& each) { return each.port == ntohs(local.sin6_port); };
    if (std::any_of(addresses.begin(), addresses.end(), is_local)) shutdown(descriptor, SHUT_RD);
  }
}

}  // namespace

class HttpServer::Running {
 public:
  Running(const WebSettings& settings, std::vector<Route> routes)
      : addresses_(usable_addresses(settings.listen_addresses)),
        security_(settings.config_file),
        responder_(std::move(routes), security_),
        context_(start(), mg_stop) {
    std::vector<mg_server_port> bound(addresses_.size());
    mg_get_server_ports(context_.get(), static_cast<int>(bound.size()), bound.data());
    for (std::size_t i = 0; i < bound.size(); ++i)
      addresses_[i].port = static_cast<std::uint16_t>(bound[i].port);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { wake_sockets_on(addresses_); }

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
    table.connection_close = [](const mg_connection* connection) {
      of(connection).responder_.on_close(connection);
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
        "enable_keep_alive", "yes",
        "keep_alive_timeout_ms", "75000",  // outlasts a scrape interval of one minute
        "request_timeout_ms", "5000",
        "max_request_size", "16384",
        "enable_auth_domain_check", "no",
        nullptr});
    // clang-format on
    const auto table = callbacks();
    if (mg_context* context = mg_start(&table, this, options.data())) return context;
    throw std::runtime_error(explain_start_failure(first_complaint_));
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
