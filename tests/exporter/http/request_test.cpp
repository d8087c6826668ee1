#include "exporter/http/request.h"

#include <gtest/gtest.h>

#include "exporter/http/listen_address.h"
#include "tests/exporter/http/client.h"

namespace jvmpulse {
namespace {

TEST(AcceptEncoding, GzipCountsByNameOrWildcardUnlessItsQualityIsZero) {
  for (const auto* value : {"gzip", "br, GZip", "gzip ; q=0.001", "*", "*;q=0, gzip"}) {
    EXPECT_TRUE(accepts_gzip(value)) << value;
  }
  for (const auto* value : {"", "identity", "gzip;q=0", "gzip; Q=0.000", "*, gzip;q=0", "*;q=0", "notgzip"}) {
    EXPECT_FALSE(accepts_gzip(value)) << value;
  }
}

TEST(BasicCredentials, ThePasswordMayHoldColons) {
  const auto credentials = parse_basic_credentials("basic  YWxpY2U6YTpiYw==").value_or(Credentials{});
  EXPECT_EQ(credentials.user, "alice");
  EXPECT_EQ(credentials.password, "a:bc");
}

TEST(BasicCredentials, OtherSchemesBadDigitsNoColonAndNulAreRefused) {
  for (const auto* value : {"", "Bearer YTpi", "Basic YT!i", "Basic YWxpY2U=", "Basic YTpiAGM="}) {
    EXPECT_FALSE(parse_basic_credentials(value)) << value;
  }
}

TEST(ListenAddressText, TakesPrometheusForms) {
  EXPECT_EQ(parse_listen_address(":10147"), (ListenAddress{"", 10147}));
  EXPECT_EQ(parse_listen_address("localhost:9"), (ListenAddress{"localhost", 9}));
  EXPECT_EQ(parse_listen_address("[::1]:0"), (ListenAddress{"::1", 0}));
}

TEST(ListenAddressText, ARefusalNamesTheCause) {
  for (const auto& [text, cause] :
       std::initializer_list<std::pair<const char*, const char*>>{{"10147", "no colon"},
                                                                  {"[::1]", "no colon"},
                                                                  {":65536", "0 to 65535"},
                                                                  {"host:", "0 to 65535"},
                                                                  {"::1:80", "brackets"},
                                                                  {"http://localhost:80", "a URL"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause,
                        web_refusal_of([input = text] { parse_listen_address(input); }));
  }
}

}  // namespace
}  // namespace jvmpulse
