#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace jvmpulse {

// What is known of a client that asks for stacks, or for anything else that describes the user's code.
struct CodeClient {
  bool is_authenticated = false;  // by a password or a certificate
  std::string_view address;
  std::string_view http_version = "1.1";
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  bool may_have_more_headers = false;  // civetweb drops those past its limit
};

// Why it is refused, as a sentence; empty if it may see code.
std::optional<std::string_view> why_code_is_withheld(const CodeClient& client);

inline constexpr std::string_view kWaysToSeeCode =
    "Stacks, profiles, heap paths and incidents describe the application's code. To get them, ask localhost "
    "directly, as through `kubectl port-forward`; or set a password or client certificates with "
    "--web.config.file; or start jvmpulse with --web.share-code, which opens them to all who reach this "
    "port. See docs/stacks.md.";

}  // namespace jvmpulse
