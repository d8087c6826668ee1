#include "exporter/http/server.h"

#include <gtest/gtest.h>
#define ZLIB_CONST
#include <zlib.h>

#include <future>
#include <list>
#include <thread>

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
            {"/shared", true,
             [start = std::make_shared<SharedText>([](const TextSink& sink) { sink(long_page()); })](
                 const HttpRequest& request) {
               return HttpResponse{200, "text/plain", std::string(request.query), start};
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

TEST_F(HttpServerTest, HeadGivesTheLengthWithoutTheBodyAndAConnectionServesOneRequest) {
  const auto connection = client();
  const auto response = connection.ask("HEAD /hello");
  EXPECT_PRED_FORMAT2(IsSubstring, "Content-Length: 6\r\n", response);
  EXPECT_PRED_FORMAT2(IsSubstring, "Connection: close\r\n", response);
  EXPECT_EQ(HttpClient::body_of(response) + connection.ask("GET /hello"), "");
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

TEST_F(HttpServerTest, ConcurrentResponsesShareAStartAndHaveTheirOwnEnds) {
  std::list<std::jthread> clients;
  for (const char* each : {"", "one", "two", "three"}) {
    clients.emplace_back([this, ending = std::string(each)] {
      const auto packed = client().ask("GET /shared?" + ending, "Accept-Encoding: gzip\r\n");
      EXPECT_TRUE(gunzip(HttpClient::body_of(packed)) == long_page() + ending);
      EXPECT_TRUE(HttpClient::body_of(client().ask("GET /shared?" + ending)) == long_page() + ending);
    });
  }
}

TEST_F(HttpServerTest, ARouteThatThrowsGivesA500WithoutTheCause) {
  const auto response = client().ask("GET /broken");
  EXPECT_TRUE(response.starts_with("HTTP/1.1 500"));
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "private", response);
}

TEST_F(HttpServerTest, StalledClientsLeaveRoomForAScrapeAndEndWithTheServer) {
  std::list<HttpClient> stalled;
  for (int i = 0; i < 150; ++i) stalled.emplace_back(*server_).send(i % 2 == 0 ? "" : "GET /hel");

  EXPECT_EQ(client().status_of("GET /hello"), 200);
  for (const auto& each : stalled) EXPECT_TRUE(each.is_waiting()) << "the scrape waited for a timeout";
  server_.reset();
  for (const auto& each : stalled) EXPECT_FALSE(each.is_waiting());
}

TEST(HttpServerConcurrent, ASlowPageDoesNotHoldUpAProbe) {
  std::promise<void> entered;
  std::promise<void> probed;
  const auto slow = [&, probe_done = probed.get_future().share()](const HttpRequest&) {
    entered.set_value();
    probe_done.wait();
    return HttpResponse{200, "text/plain", "slow"};
  };
  const auto quick = [](const HttpRequest&) { return HttpResponse{200, "text/plain", "quick"}; };
  const auto in_route = entered.get_future();
  const HttpServer server({{"127.0.0.1:0"}, ""}, {{"/slow", true, slow}, {"/probe", false, quick}});
  const std::jthread scraper([&] { EXPECT_EQ(HttpClient(server).status_of("GET /slow"), 200); });
  in_route.wait();
  EXPECT_EQ(HttpClient(server).status_of("GET /probe"), 200);
  probed.set_value();
}

TEST_F(HttpServerTest, ABusyPortGetsTheAddressTheCauseAndTheFlag) {
  const auto address = server_->urls().front().substr(std::string("http://").size());
  const auto message = web_refusal_of([&] { const HttpServer second({{address}, ""}, {}); });
  for (const char* part : {address.c_str(), "Address already in use", "--web.listen-address"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, message);
  }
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
