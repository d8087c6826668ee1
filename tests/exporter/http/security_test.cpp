#include "exporter/http/security.h"

#include <gtest/gtest.h>

#include "tests/exporter/http/client.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

constexpr const char* kHashOfSecret = "$2y$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW";
constexpr const char* kHashOfRenewed = "$2b$04$abcdefghijklmnopqrstuu5RbLj3eKs.ur5Itp3gD97Uaai3FU28K";
constexpr const char* kAliceSecret = "Basic YWxpY2U6c2VjcmV0";
constexpr const char* kAliceRenewed = "Basic YWxpY2U6cmVuZXdlZA==";
constexpr const char* kBobSecret = "Basic Ym9iOnNlY3JldA==";

class WebSecurityTest : public testing::Test {
 protected:
  WebSecurityTest() { files_.write("web.yml", std::string("basic_auth_users:\n  alice: ") + kHashOfSecret); }

  [[nodiscard]] std::string refusal_of(const std::string& content) const {
    files_.write("web.yml", content);
    return web_refusal_of([this] { validate_web_settings(settings_); });
  }

  FileTree files_;
  WebSettings settings_{{"127.0.0.1:0"}, files_.path("web.yml")};
};

TEST_F(WebSecurityTest, EveryPathButTheOpenRoutesNeedsThePassword) {
  const auto page = [](const HttpRequest&) { return HttpResponse{200, "text/plain", "page"}; };
  const HttpServer server(settings_, {{"/open", false, page}, {"/closed", true, page}});
  EXPECT_EQ(HttpClient(server).status_of("GET /open"), 200);
  EXPECT_EQ(HttpClient(server).status_of("GET /open/../closed"), 401);
  EXPECT_EQ(HttpClient(server).status_of("GET /absent"), 401);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "WWW-Authenticate: Basic", HttpClient(server).ask("GET /closed"));
  EXPECT_EQ(
      HttpClient(server).status_of("GET /closed", std::string("Authorization: ") + kAliceSecret + "\r\n"),
      200);
}

TEST_F(WebSecurityTest, AWrongPasswordOrUserIsRefusedAlsoFromTheCache) {
  WebSecurity security(settings_.config_file);
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(security.admits(kAliceSecret));
    EXPECT_FALSE(security.admits(kAliceRenewed));
    EXPECT_FALSE(security.admits(kBobSecret));
  }
}

TEST_F(WebSecurityTest, ANewPasswordReplacesTheOldWithoutARestart) {
  WebSecurity security(settings_.config_file);
  EXPECT_TRUE(security.admits(kAliceSecret));
  files_.write("web.yml",
               std::string("\xEF\xBB\xBF") + "basic_auth_users:\r\n  alice: " + kHashOfRenewed + "\r\n");
  EXPECT_FALSE(security.admits(kAliceSecret));
  EXPECT_TRUE(security.admits(kAliceRenewed));
}

TEST_F(WebSecurityTest, ABrokenOrEmptiedFileKeepsTheDoorAsItWas) {
  WebSecurity security(settings_.config_file);
  for (const auto* content : {"basic_auth_users: [", ""}) {
    files_.write("web.yml", content);
    EXPECT_FALSE(security.admits(""));
    EXPECT_TRUE(security.admits(kAliceSecret));
  }
}

TEST_F(WebSecurityTest, MistakesAreRefusedWithPlaceAndCause) {
  const std::string tls = "tls_server_config:\n  cert_file: a\n  key_file: b\n";
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {tls + "  cipher_suites: [x]", "web.yml:4: cipher_suites: jvmpulse does not support"},
           {"http_server_config: {http2: true}", "http_server_config: jvmpulse does not support"},
           {"basic_auth_user: {}", "basic_auth_users"},
           {tls + "  min_version: TLS10", "TLS12 or TLS13"},
           {tls + "  min_version: TLS13\n  max_version: TLS12", "above max_version"},
           {tls + "  client_ca_file: c", "without a client_auth_type"},
           {tls + "  client_auth_type: RequireAndVerifyClientCert", "needs client_ca_file"},
           {"tls_server_config: {cert_file: a}", "both cert_file and key_file"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal_of(content));
  }
}

TEST_F(WebSecurityTest, APlainPasswordIsRefusedAndNotRepeated) {
  const auto message = refusal_of("basic_auth_users: {alice: hunter2}");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "alice: must be a bcrypt hash", message);
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "hunter2", message);
}

TEST_F(WebSecurityTest, TlsThatCannotStartIsRefusedNeverServedPlain) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, files_.path("a"),
                      refusal_of("tls_server_config: {cert_file: a, key_file: b}"));
}

}  // namespace
}  // namespace jvmpulse
