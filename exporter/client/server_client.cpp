#include "exporter/client/server_client.h"

#include <event2/http.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>

#include "base/text.h"
#include "exporter/config/yaml_file.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/http/server.h"
#include "exporter/http/target_parameter.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostPasswordBytes = 1024;
constexpr std::size_t kMostGreetingBytes = std::size_t{8} << 20;
constexpr std::size_t kMostQuotedBytes = 2000;
constexpr int kDeepestServerJson = 64;

// Its first line, as an editor or `echo` saves it. It may be a pipe, as in <(pass show jvmpulse).
std::string read_password_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, kMostPasswordBytes + 1> buffer{};
  if (!file || file.read(buffer.data(), buffer.size()).bad())
    throw ConfigError(
        fmt::format("--server.password-file: {}: {}", path, std::generic_category().message(errno)));
  std::string_view text(buffer.data(), static_cast<std::size_t>(file.gcount()));
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string_view password = next_line(text);
  if (password.size() >= kMostPasswordBytes || password.find('\0') != std::string_view::npos) {
    throw ConfigError(
        fmt::format("--server.password-file: {}: its first line must be UTF-8, and under {} bytes", path,
                    kMostPasswordBytes));
  }
  if (password.ends_with('\r')) password.remove_suffix(1);
  if (password.empty())
    throw ConfigError(fmt::format("--server.password-file: {}: its first line is empty", path));
  return std::string(password);
}

std::string authorization_of(const ServerOptions& options, const ServerAddress& address) {
  Credentials credentials{options.user.empty() ? address.user : options.user,
                          address.password.empty() ? options.password : address.password};
  if (!options.password_file.empty()) credentials.password = read_password_file(options.password_file);
  if (contains(credentials.user, ":"))
    throw ConfigError(
        "--server.user takes only a name; the password goes in --server.password-file or JVMPULSE_PASSWORD");
  if (credentials.user.empty() && !options.password_file.empty())
    throw ConfigError("--server.password-file needs --server.user");
  if (credentials.user.empty()) return "";
  if (credentials.password.empty())
    throw ConfigError("the user needs a password, from --server.password-file or JVMPULSE_PASSWORD");
  return basic_authorization(credentials);
}

std::string query_of(const ServerParameters& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    const std::unique_ptr<char, decltype(&std::free)> encoded(evhttp_uriencode(value.c_str(), -1, 0),
                                                              std::free);
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, encoded.get());
  }
  return query;
}

bool is_from_jvmpulse(const ServerAnswer& answer) { return !answer.header(kApiHeader).empty(); }

}  // namespace

ServerClient::ServerClient(const ServerOptions& options) {
  const bool has_tls_flag =
      !(options.tls.ca_file + options.tls.cert_file + options.tls.key_file + options.tls_name).empty();
  const ServerAddress address = parse_server_address(options.url.value_or(""), has_tls_flag);
  if (has_tls_flag && !address.uses_tls)
    throw ConfigError("--server starts with http://, but the flags for certificates need https://");
  if (options.tls.cert_file.empty() && !options.tls.key_file.empty())
    throw ConfigError("--server.key-file needs --server.cert-file");
  common_ = {.address = address,
             .authorization = authorization_of(options, address),
             .tls_name = options.tls_name.empty() ? address.host : options.tls_name,
             .patience = options.timeout};
  try {
    if (address.uses_tls) common_.tls = load_client_tls_context(options.tls);
  } catch (const std::runtime_error& error) {
    throw ConfigError(error.what());
  }
  greet();
}

ServerAnswer ServerClient::fetch(const ServerRequest& request) const {
  HttpGet whole = common_;
  whole.path_and_query = common_.address.path + request.path + query_of(request.parameters);
  whole.patience += request.work;
  whole.most_bytes = request.most_bytes;
  whole.is_unwanted = request.is_unwanted;
  return http_get(whole);
}

// Finds out how much of the path is a proxy's prefix, and how much is a page of jvmpulse's own.
void ServerClient::greet() {
  const auto ask_under = [&](const std::string& path) {
    common_.address.path = path;
    return fetch({.path = "/-/ready", .most_bytes = kMostGreetingBytes});
  };
  const std::string typed = common_.address.path;
  std::string prefix = without_route(typed);
  ServerAnswer answer = ask_under(prefix);
  if (!is_from_jvmpulse(answer) && prefix != typed) {
    // A proxy's prefix may itself be /metrics.
    ServerAnswer second = ask_under(typed);
    if (is_from_jvmpulse(second)) {
      answer = std::move(second);
      prefix = typed;
    }
    common_.address.path = prefix;
  }
  // jvmpulse itself was given a part of the path, such as its --web.telemetry-path.
  while (is_from_jvmpulse(answer) && answer.status != 200 && !prefix.empty()) {
    prefix.erase(prefix.rfind('/'));
    answer = ask_under(prefix);
  }
  if (!is_from_jvmpulse(answer)) explain_stranger(answer);
}

void ServerClient::explain_stranger(const ServerAnswer& answer) const {
  reject_refusal_of_access(answer);
  if (answer.status / 100 == 3) {
    std::string place = answer.header("Location");
    RE2::Replace(&place, "//.*@", "//");
    RE2::Replace(&place, "(?:/-/ready)?(?:[?#].*)?$", "");
    throw std::runtime_error(
        fmt::format("{} redirects to {}. jvmpulse follows no redirect, so that no password goes astray; if "
                    "you trust that address, give it",
                    url(), printable(place.substr(0, kMostQuotedBytes))));
  }
  if (answer.status >= 502 && answer.status <= 504)
    throw std::runtime_error(
        fmt::format("{} answers {}: a proxy there cannot reach jvmpulse", url(), answer.status));
  if (answer.status == 200) {
    const ServerAnswer status = fetch({.path = "/api/v1/status", .most_bytes = kMostGreetingBytes});
    reject_refusal_of_access(status);
    std::string version;
    if (RE2::PartialMatch(status.body, R"re(^\{\s*"version":\s*"([\w.+~-]{1,40})")re", &version) &&
        contains(status.body, "\"targets\"")) {
      throw std::runtime_error(
          fmt::format("{} is an older jvmpulse ({}) that does not serve commands; upgrade it, or run the "
                      "command beside the JVM without --server",
                      url(), version));
    }
  }
  throw std::runtime_error(fmt::format(
      "{} is not jvmpulse: it answers {} for /-/ready, without the header {}. Check the port and the path",
      url(), answer.status, kApiHeader));
}

void ServerClient::reject_refusal_of_access(const ServerAnswer& answer) const {
  if (answer.status == 401) {
    throw std::runtime_error(fmt::format(
        "{} {}", url(),
        common_.authorization.empty()
            ? "needs a password (401); give --server.user, and --server.password-file or JVMPULSE_PASSWORD"
            : "does not accept this user and password (401)"));
  }
  if (answer.status == 403)
    throw std::runtime_error(fmt::format("{} denies access (403). {}", url(), quoted_text(answer)));
}

// Only jvmpulse's own words. Another server's page may repeat the request, and so the password.
std::string ServerClient::quoted_text(const ServerAnswer& answer) const {
  if (!is_from_jvmpulse(answer) || !answer.header("Content-Type").starts_with("text/plain"))
    return "The answer is from a proxy or another program.";
  return printable(trim(std::string_view(answer.body).substr(0, kMostQuotedBytes)));
}

ServerAnswer ServerClient::get(const ServerRequest& request) const {
  ServerAnswer answer = fetch(request);
  if (answer.status == 200) {
    if (!is_from_jvmpulse(answer) || !answer.header("Content-Type").starts_with(request.content_type))
      reject_shape();
    return answer;
  }
  reject_refusal_of_access(answer);
  const std::string text = quoted_text(answer);
  if (text.starts_with(kTargetRefusalLead))
    throw TargetChoiceError(text.substr(kTargetRefusalLead.size()), answer.status == 400);
  throw std::runtime_error(fmt::format("{} answers {} for {}. {}", url(), answer.status, request.path, text));
}

StatusJson ServerClient::parse(const ServerAnswer& answer,
                               const StatusJson::parser_callback_t& filter) const {
  return StatusJson::parse(answer.body, [&](int depth, StatusJson::parse_event_t event, StatusJson& value) {
    if (depth > kDeepestServerJson) reject_shape();  // copying and printing JSON recurse
    return !filter || filter(depth, event, value);
  });
}

void ServerClient::reject_shape() const {
  throw std::runtime_error(
      fmt::format("{} gave an answer that jvmpulse " JVMPULSE_VERSION " cannot read", url()));
}

std::string terminal_text(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n\t"), text.size());
    clean += printable(text.substr(0, end));
    clean += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return clean;
}

}  // namespace jvmpulse
