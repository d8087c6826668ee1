#include "exporter/http/code_access.h"

#include <re2/re2.h>

#include <algorithm>

#include "exporter/http/request.h"

namespace jvmpulse {
namespace {

std::vector<std::string_view> header_values(const CodeClient& client, std::string_view name) {
  std::vector<std::string_view> values;
  for (const auto& [key, value] : client.headers) {
    if (header_token_is(key, name)) values.push_back(value);
  }
  return values;
}

bool matches_whole(std::string_view text, const RE2& pattern) {
  return RE2::FullMatch({text.data(), text.size()}, pattern);
}

// A browser would add the user's password to it, and send it from the user's own machine. A link that the
// user follows is no such request.
bool is_made_by_another_site(const CodeClient& client) {
  const auto is_foreign = [](std::string_view site) { return site != "same-origin" && site != "none"; };
  return std::ranges::any_of(header_values(client, "Sec-Fetch-Site"), is_foreign) &&
         header_values(client, "Sec-Fetch-User").empty();
}

bool has_proxy_header(const CodeClient& client) {
  static const RE2 kProxyHeader(
      "(?i)via|forwarded.*|x-(?:original-)?forwarded.*|x-envoy-.*|l5d-.*|.*-(?:real|client|connecting)-ip");
  return std::ranges::any_of(client.headers,
                             [](const auto& header) { return matches_whole(header.first, kProxyHeader); });
}

}  // namespace

std::optional<std::string_view> why_code_is_withheld(const CodeClient& client) {
  static const RE2 kLocalHost(R"((?i)(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?)");
  if (is_made_by_another_site(client)) return "Another site's page made this request.";
  if (client.is_authenticated) return std::nullopt;
  // Not all of 127.0.0.0/8: a service mesh's proxy passes on remote requests from 127.0.0.6.
  if (client.address != "127.0.0.1" && client.address != "::1" && client.address != "::ffff:127.0.0.1")
    return "This request comes from another address than 127.0.0.1 or ::1, with no password.";
  // Under DNS rebinding, a foreign page is let in by the browser, but keeps its own name.
  const std::vector<std::string_view> hosts = header_values(client, "Host");
  if (hosts.size() != 1 || !matches_whole(hosts.front(), kLocalHost))
    return "The Host header of this request is not localhost, 127.0.0.1 or [::1].";
  const auto is_other_origin = [&](std::string_view origin) {
    const std::size_t scheme_end = origin.find("://");
    return scheme_end == std::string_view::npos || origin.substr(scheme_end + 3) != hosts.front();
  };
  if (std::ranges::any_of(header_values(client, "Origin"), is_other_origin))
    return "Another site's page made this request.";
  if (has_proxy_header(client) || client.may_have_more_headers)
    return "By its headers, this request may have come through a proxy.";
  // A plain proxy_pass of nginx adds no header, and sets Host to the address that it connects to.
  if (client.http_version == "1.0") return "This request uses HTTP/1.0, as a proxy does.";
  return std::nullopt;
}

}  // namespace jvmpulse
