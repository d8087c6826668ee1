#include "exporter/http/server.h"

#include <gtest/gtest.h>
#define ZLIB_CONST
#include <zlib.h>

#include <list>

#include "exporter/http/responder.h"
#include "tests/exporter/http/client.h"

namespace jvmpulse {
namespace {

using testing::IsSubstring;

std::string long_page() {
  std::string page;
  for (int i = 0; i < 20000; ++i) page += "sample " + std::to_string(i * i) + "\n";
  return page;
}

std::string gunzip(const std::string& packed) {
  std::string text(1U << 20U, '\0');
  z_stream stream{};
  inflateInit2(&stream, MAX_WBITS + 16);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(text.data());
  stream.avail_out = static_cast<uInt>(text.size());
  text.resize(inflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0);
  inflateEnd(&stream);
  return text;
}

class HttpServerTest : public testing::Test {
 protected:
  static std::vector<Route> routes() {
    return {{"/hello", true,
             [](const HttpRequest&) {
               return HttpResponse{200, "text/x-greeting", "hello\n"};
             }},
            {"/long", true,
             [](const HttpRequest&) {
               return HttpResponse{200, "text/plain", long_page()};
             }},
            {"/echo", true,
             [](const HttpRequest& request) {
               return HttpResponse{200, "text/plain", request.parameter("word").value_or("(none)")};
             }},
            {"/broken", true,
             [](const HttpRequest&) -> HttpResponse { throw std::runtime_error("a private detail"); }}};
  }
  [[nodiscard]] HttpClient client() const { return HttpClient(*server_); }

  std::unique_ptr<HttpServer> server_ =
      std::make_unique<HttpServer>(WebSettings{{"127.0.0.1:0"}, ""}, routes());
};

TEST_F(HttpServerTest, ServesARouteWithItsTypeWhateverTheQuery) {
  const auto response = client().ask("GET /hello?x=1");
  EXPECT_TRUE(response.starts_with("HTTP/1.1 200 OK\r\n"));
  EXPECT_PRED_FORMAT2(IsSubstring, "Content-Type: text/x-greeting\r\n", response);
  EXPECT_PRED_FORMAT2(IsSubstring, "X-Content-Type-Options: nosniff\r\n", response);
  EXPECT_EQ(HttpClient::body_of(response), "hello\n");
}

TEST_F(HttpServerTest, ARouteSeesItsParametersDecoded) {
  const auto word_in = [&](const std::string& query) {
    return HttpClient::body_of(client().ask("GET /echo" + query));
  };
  EXPECT_EQ(word_in("?sword=1&word=a%26b%20%2B%25%C3%A9&word=2"), "a&b +%é");
  EXPECT_EQ(word_in("?word="), "");
  EXPECT_EQ(word_in("?words=1"), "(none)");
  EXPECT_EQ(word_in(""), "(none)");
}

TEST_F(HttpServerTest, HeadGivesTheLengthWithoutTheBodyAndTheConnectionGoesOn) {
  const auto connection = client();
  EXPECT_PRED_FORMAT2(IsSubstring, "Content-Length: 6\r\n", connection.ask("HEAD /hello"));
  EXPECT_TRUE(connection.ask("GET /hello").starts_with("HTTP/1.1 200"));
}

TEST_F(HttpServerTest, RefusesOtherPathsAndMethods) {
  EXPECT_EQ(client().status_of("GET /hello/there"), 404);
  EXPECT_EQ(client().status_of("POST /hello"), 405);
  EXPECT_PRED_FORMAT2(IsSubstring, "Allow: GET, HEAD\r\n", client().ask("DELETE /hello"));
}

TEST_F(HttpServerTest, RefusesOverlongUrlsAndHeadersAndAnyBody) {
  EXPECT_EQ(client().status_of("GET /hello?" + std::string(3000, 'a')), 414);
  EXPECT_EQ(client().status_of("GET /hello", "Cookie: " + std::string(17000, 'a') + "\r\n"), 400);
  EXPECT_EQ(client().status_of("GET /hello", "Content-Length: 1000000000\r\n"), 413);
  EXPECT_EQ(client().status_of("GET /hello", "Transfer-Encoding: chunked\r\n"), 413);
}

TEST_F(HttpServerTest, CompressesOnlyWhenAccepted) {
  const auto packed = client().ask("GET /long", "Accept-Encoding: gzip\r\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "Content-Encoding: gzip\r\n", packed);
  EXPECT_EQ(gunzip(HttpClient::body_of(packed)), long_page());
  EXPECT_EQ(HttpClient::body_of(client().ask("GET /hello", "Accept-Encoding: gzip;q=0\r\n")), "hello\n");
}

TEST_F(HttpServerTest, ARouteThatThrowsGivesA500WithoutTheCause) {
  const auto response = client().ask("GET /broken");
  EXPECT_TRUE(response.starts_with("HTTP/1.1 500"));
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "private", response);
}

TEST_F(HttpServerTest, KeptAliveAndStalledClientsTogetherLeaveRoomForAScrape) {
  std::list<HttpClient> clients;
  int kept_alive = 0;
  for (int i = 0; i < 60; ++i) {
    if (clients.emplace_back(*server_).ask("GET /hello").find("keep-alive") != std::string::npos)
      ++kept_alive;
  }
  EXPECT_EQ(kept_alive, Responder::kMaxKeptAlive);
  std::list<HttpClient> stalled;
  for (int i = 0; i < 30; ++i) stalled.emplace_back(*server_).send(i % 2 == 0 ? "" : "GET /hel");

  EXPECT_EQ(client().status_of("GET /hello"), 200);
  for (const auto& each : stalled) EXPECT_TRUE(each.is_waiting()) << "the scrape waited for a timeout";
  server_.reset();
  for (const auto& each : stalled) EXPECT_FALSE(each.is_waiting());
}

TEST_F(HttpServerTest, ClosedConnectionsGiveTheirKeepAlivePlaceBack) {
  for (int i = 0; i < 2 * Responder::kMaxKeptAlive; ++i) {
    const auto connection = client();
    EXPECT_PRED_FORMAT2(IsSubstring, "keep-alive", connection.ask("GET /hello"));
    EXPECT_EQ(connection.status_of("GET /hello", "Connection: close\r\n"), 200);
    EXPECT_EQ(connection.ask("GET /hello"), "");
  }
}

TEST_F(HttpServerTest, ABusyPortGetsAPlainMessage) {
  const auto address = server_->urls().front().substr(std::string("http://").size());
  EXPECT_EQ(web_refusal_of([&] {
              const HttpServer second({{address}, ""}, {});
            }),
            "cannot listen on " + address +
                ": Address already in use; choose another address with --web.listen-address");
}

TEST_F(HttpServerTest, ListensOnEveryAddressAndResolvesNames) {
  const auto urls = HttpServer({{"localhost:0", "127.0.0.2:0"}, ""}, {}).urls();
  ASSERT_EQ(urls.size(), 2U);
  EXPECT_TRUE(urls[0].starts_with("http://127.0.0.1:"));
  EXPECT_TRUE(urls[1].starts_with("http://127.0.0.2:"));
  EXPECT_FALSE(urls[1].ends_with(":0"));
}

}  // namespace
}  // namespace jvmpulse
