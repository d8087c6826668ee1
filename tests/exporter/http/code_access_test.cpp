#include "exporter/http/code_access.h"

#include <gtest/gtest.h>

#include "exporter/http/request_quota.h"

namespace jvmpulse {
namespace {

CodeClient local_client_with(std::string_view header = "Accept", std::string_view value = "*/*") {
  return {.address = "127.0.0.1", .headers = {{"Host", "localhost:10147"}, {header, value}}};
}

TEST(CodeAccess, OnlyExactLoopbackAddressesAreLocal) {
  CodeClient client = local_client_with();
  for (const char* address : {"127.0.0.1", "::1", "::ffff:127.0.0.1"}) {
    client.address = address;
    EXPECT_FALSE(why_code_is_withheld(client)) << address;
  }
  for (const char* address : {"127.0.0.6", "127.0.0.10", "::ffff:127.0.0.2", "10.0.0.1", ""}) {
    client.address = address;
    EXPECT_TRUE(why_code_is_withheld(client)) << address;
  }
}

TEST(CodeAccess, TheHostMustBeOneLocalName) {
  const auto is_withheld = [](std::string_view host) {
    return why_code_is_withheld({.address = "127.0.0.1", .headers = {{"host", host}}}).has_value();
  };
  for (const char* host : {"localhost", "LocalHost:8080", "127.0.0.1:1", "[::1]:10147"})
    EXPECT_FALSE(is_withheld(host)) << host;
  for (const char* host :
       {"", "localhost.example", "127.0.0.1.example", "localhost:80@example", "a.localhost", "0.0.0.0"})
    EXPECT_TRUE(is_withheld(host)) << host;
  EXPECT_TRUE(why_code_is_withheld({.address = "127.0.0.1"}));
  EXPECT_TRUE(why_code_is_withheld(local_client_with("Host", "example")));
}

TEST(CodeAccess, AProxyIsNotLocal) {
  for (const char* header : {"Forwarded", "x-forwarded-for", "X-Forwarded-Proto", "Via", "X-Real-IP",
                             "CF-Connecting-IP", "X-Envoy-External-Address"}) {
    CodeClient client = local_client_with(header, "");
    EXPECT_TRUE(why_code_is_withheld(client)) << header;
    client.is_authenticated = true;
    EXPECT_FALSE(why_code_is_withheld(client)) << header;
  }
  CodeClient old = local_client_with();
  old.http_version = "1.0";
  EXPECT_TRUE(why_code_is_withheld(old));
}

TEST(CodeAccess, AnotherSiteIsRefusedEvenWithThePasswordButItsLinksWork) {
  EXPECT_FALSE(why_code_is_withheld(local_client_with("Origin", "http://localhost:10147")));
  EXPECT_TRUE(why_code_is_withheld(local_client_with("Origin", "http://localhost:3000")));
  EXPECT_TRUE(why_code_is_withheld(local_client_with("Origin", "null")));
  EXPECT_FALSE(why_code_is_withheld(local_client_with("Sec-Fetch-Site", "same-origin")));
  CodeClient client = local_client_with("Sec-Fetch-Site", "same-site");
  client.is_authenticated = true;
  EXPECT_TRUE(why_code_is_withheld(client));
  client.headers.emplace_back("Sec-Fetch-User", "?1");
  EXPECT_FALSE(why_code_is_withheld(client));
}

TEST(RequestQuota, APlaceIsFreeAgainWhenItsRequestEnds) {
  RequestQuota quota(1);
  auto place = quota.take({});
  EXPECT_TRUE(place);
  EXPECT_FALSE(quota.take({}));
  place.reset();
  EXPECT_TRUE(quota.take({}));
}

TEST(RequestQuota, AfterABurstItTakesOneASecond) {
  RequestQuota quota(1);
  const auto taken_at = [&](std::chrono::seconds now) {
    int taken = 0;
    for (int tries = 0; tries < 100; ++tries) taken += quota.take(now) ? 1 : 0;
    return taken;
  };
  EXPECT_EQ(taken_at(std::chrono::seconds(100)), 20);
  EXPECT_EQ(taken_at(std::chrono::seconds(103)), 3);
  EXPECT_EQ(taken_at(std::chrono::seconds(9000)), 20);
}

}  // namespace
}  // namespace jvmpulse
