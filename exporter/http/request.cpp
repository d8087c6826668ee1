#include "exporter/http/request.h"

#include <civetweb.h>
#include <resolv.h>
#include <strings.h>

#include <algorithm>

namespace jvmpulse {
namespace {

// Removes the text up to the first separator from `rest`, and returns it without its padding.
std::string_view take_header_token(std::string_view& rest, char separator) {
  auto token = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(token.size() + 1, rest.size()));
  token.remove_prefix(std::min(token.find_first_not_of(" \t"), token.size()));
  return token.substr(0, token.find_last_not_of(" \t") + 1);
}

bool has_zero_quality(std::string_view parameter) {
  return header_token_is(take_header_token(parameter, '='), "q") &&
         parameter.find_first_of("123456789") == std::string_view::npos;
}

std::optional<std::string> decode_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  const int size = b64_pton(text.c_str(), reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
  if (size < 0) return std::nullopt;
  return bytes.substr(0, static_cast<std::size_t>(size));
}

}  // namespace

bool header_token_is(std::string_view token, std::string_view name) {
  return token.size() == name.size() && strncasecmp(token.data(), name.data(), name.size()) == 0;
}

bool accepts_gzip(std::string_view accept_encoding) {
  bool accepts_any = false;
  while (!accept_encoding.empty()) {
    auto item = take_header_token(accept_encoding, ',');
    const auto coding = take_header_token(item, ';');
    if (header_token_is(coding, "gzip")) return !has_zero_quality(item);
    if (coding == "*") accepts_any = !has_zero_quality(item);
  }
  return accepts_any;
}

std::optional<Credentials> parse_basic_credentials(std::string_view authorization) {
  if (!header_token_is(take_header_token(authorization, ' '), "Basic")) return std::nullopt;
  const auto pair = decode_base64(std::string(authorization));
  // A NUL would end the password early for crypt(3).
  if (!pair || pair->find('\0') != std::string::npos) return std::nullopt;
  const auto colon = pair->find(':');
  if (colon == std::string::npos) return std::nullopt;
  return Credentials{pair->substr(0, colon), pair->substr(colon + 1)};
}

std::string basic_authorization(const Credentials& credentials) {
  const std::string pair = credentials.user + ':' + credentials.password;
  std::string text(2 * pair.size() + 4, '\0');
  const int size =
      b64_ntop(reinterpret_cast<const unsigned char*>(pair.data()), pair.size(), text.data(), text.size());
  return "Basic " + text.substr(0, static_cast<std::size_t>(size));
}

std::optional<std::string> HttpRequest::parameter(const char* name) const {
  std::string value(query.size() + 1, '\0');
  const int length = mg_get_var(query.data(), query.size(), name, value.data(), value.size());
  if (length < 0) return std::nullopt;
  value.resize(static_cast<std::size_t>(length));
  return value;
}

}  // namespace jvmpulse
