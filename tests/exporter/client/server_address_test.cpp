#include "exporter/client/server_address.h"

#include <gmock/gmock.h>

#include "exporter/client/server_client.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {
namespace {

TEST(ServerAddress, TakesWhatPeopleType) {
  for (const auto& [typed, url] : std::initializer_list<std::pair<const char*, const char*>>{
           {"localhost", "http://localhost:10147"},
           {" node-3:9404/ ", "http://node-3:9404"},
           {":9404", "http://localhost:9404"},
           {"9404", "http://localhost:9404"},
           {"0.0.0.0:9404", "http://localhost:9404"},
           {"[::1]:9404", "http://[::1]:9404"},
           {"HTTPS://proxy/jvm/#app@1?view=threads", "https://proxy/jvm"},
           {"http://proxy:80/a%20b//?x=1", "http://proxy/a%20b"},
           {"https://ann:secret@proxy:8443", "https://proxy:8443"}})
    EXPECT_EQ(parse_server_address(typed).url(), url) << typed;
  EXPECT_EQ(parse_server_address("shop", true).url(), "https://shop:10147");
  const ServerAddress address = parse_server_address("ann%40shop:se%2Fc:ret@proxy");
  EXPECT_EQ(address.user, "ann@shop");
  EXPECT_EQ(address.password, "se/c:ret");
}

TEST(ServerAddress, RefusesTheRestWithoutRepeatingIt) {
  for (const char* typed : {"", "ftp://secret", "http://", "secret:65536", "secret:0", "secret:x", "a secret",
                            "ann:1/secret@proxy", "proxy/secret\r\nHeader: x"}) {
    EXPECT_THAT([&] { parse_server_address(typed); },
                testing::ThrowsMessage<ConfigError>(testing::Not(testing::HasSubstr("secret"))))
        << typed;
  }
}

TEST(ServerAddress, APrefixIsWhatComesBeforeARoute) {
  for (const char* route : {"", "/metrics", "/api/v1/status", "/debug/pprof/profile", "/-/healthy"})
    EXPECT_EQ(without_route(std::string("/team/jvm") + route), "/team/jvm");
  EXPECT_EQ(without_route("/jvm-metrics"), "/jvm-metrics");
}

TEST(TerminalText, KeepsOnlyLinesAndTabs) {
  EXPECT_EQ(terminal_text("注文\x1b[2J\r\n\tat a\n\n\xff"), "注文?[2J?\n\tat a\n\n?");
}

}  // namespace
}  // namespace jvmpulse
