#include "exporter/client/server_address.h"

#include <event2/http.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <cstdlib>
#include <memory>

#include "base/text.h"
#include "exporter/config/yaml_file.h"
#include "exporter/http/request.h"

namespace jvmpulse {
namespace {

constexpr int kOwnPort = 10147;
constexpr int kHttpPort = 80;
constexpr int kHttpsPort = 443;

[[noreturn]] void reject_server_address(std::string_view cause) {
  throw ConfigError(fmt::format("--server: {}; write it like localhost:10147 or https://HOST/PREFIX", cause));
}

std::string_view part_of_url(const char* part) { return part != nullptr ? part : ""; }

std::string percent_decoded(std::string_view text) {
  std::size_t size = 0;
  const std::unique_ptr<char, decltype(&std::free)> bytes(
      evhttp_uridecode(std::string(text).c_str(), 0, &size), std::free);
  return {bytes.get(), size};
}

}  // namespace

std::string ServerAddress::authority() const {
  const std::string name = contains(host, ":") ? '[' + host + ']' : host;
  return port == (uses_tls ? kHttpsPort : kHttpPort) ? name : fmt::format("{}:{}", name, port);
}

std::string ServerAddress::url() const {
  return fmt::format("{}://{}{}", uses_tls ? "https" : "http", authority(), path);
}

ServerAddress parse_server_address(std::string_view text, bool prefers_tls) {
  std::string url(trim(text));
  if (url.empty()) reject_server_address("it needs an address");
  if (parse_integer<int>(url)) url.insert(0, ":");
  const bool has_scheme = RE2::PartialMatch(url, "^[A-Za-z]+://");
  if (!has_scheme) url.insert(0, prefers_tls ? "https://" : "http://");
  const std::unique_ptr<evhttp_uri, decltype(&evhttp_uri_free)> parts(
      evhttp_uri_parse_with_flags(url.c_str(), EVHTTP_URI_NONCONFORMANT), evhttp_uri_free);
  ServerAddress address{.path = parts ? std::string(part_of_url(evhttp_uri_get_path(parts.get()))) : ""};
  // With a slash in a password, the rest of it would be taken for the path.
  if (!parts || evhttp_uri_get_port(parts.get()) == 0 || !RE2::FullMatch(address.path, "[!-?A-~]*"))
    reject_server_address("this is no address");

  const std::string_view scheme = part_of_url(evhttp_uri_get_scheme(parts.get()));
  address.uses_tls = header_token_is(scheme, "https");
  if (!address.uses_tls && !header_token_is(scheme, "http")) reject_server_address("it takes http or https");
  address.host = part_of_url(evhttp_uri_get_host(parts.get()));
  if (address.host.starts_with('[')) address.host = address.host.substr(1, address.host.size() - 2);
  const int port = evhttp_uri_get_port(parts.get());
  if (address.host.empty() && port < 0) reject_server_address("it names no host");
  // What --web.listen-address takes for every interface.
  if (address.host.empty() || address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  const int usual_port = !has_scheme ? kOwnPort : address.uses_tls ? kHttpsPort : kHttpPort;
  address.port = static_cast<std::uint16_t>(port > 0 ? port : usual_port);
  address.path.erase(address.path.find_last_not_of('/') + 1);
  std::string_view credentials = part_of_url(evhttp_uri_get_userinfo(parts.get()));
  address.user = percent_decoded(next_field(credentials, ':'));
  address.password = percent_decoded(credentials);
  return address;
}

std::string without_route(std::string path) {
  RE2::Replace(&path, R"(/+(?:metrics|index\.html|-/healthy|-/ready|(?:api/v1|debug/pprof)(?:/\w+)?)$)", "");
  return path;
}

}  // namespace jvmpulse
