#include "exporter/views/status/history_route.h"

#include <gmock/gmock.h>

#include "exporter/views/status/json_values.h"

namespace jvmpulse {
namespace {

// A JVM that crashed at 5,000 s, and the one that took its place.
class TwoLivesOfShop final : public RecordReader {
 public:
  static constexpr double kStart = 1'800'000'000;

  RecordExtent extent() const override { return {kStart + 100, kStart + 9000, true}; }
  std::vector<RecordedLife> lives(const RecordQuery& query) const override {
    if (query.target != "shop") return {};
    return {{.first_seen = kStart + 5010, .last_seen = kStart + 8950},
            {.first_seen = kStart,
             .last_seen = kStart + 4999,
             .is_over = true,
             .exit = RecordedExit{kStart + 5000, ExitReason::kCrash, "In shop.Orders.total."}}};
  }
  std::vector<Incident> incidents(const RecordQuery& /*query*/) const override { return {}; }
  std::optional<std::string> attachment(const std::string& /*id*/) const override { return std::nullopt; }
  RecordedHistory history(const RecordQuery& query, std::size_t /*most_steps*/) const override {
    return {.step = 10, .times = {query.since, query.until}};
  }
};

class HistoryRouteTest : public testing::Test {
 protected:
  static constexpr double kStart = TwoLivesOfShop::kStart;

  HttpResponse ask(std::string_view query) { return route_.answer({query}, Seconds(kStart + 9000)); }
  StatusJson answer_to(std::string_view query) { return StatusJson::parse(ask(query).body); }

  TwoLivesOfShop record_;
  HistoryRoute route_{record_};
};

TEST_F(HistoryRouteTest, GivesTheLastTenMinutesAndHowFarTheRecordReaches) {
  const StatusJson json = answer_to("target=shop");
  EXPECT_EQ(json.at("history").at("gauges").at("time"), StatusJson({kStart + 8400, kStart + 9000}));
  EXPECT_EQ(json.at("oldest"), kStart + 100);
  EXPECT_TRUE(json.at("history").at("exits").empty());
  EXPECT_EQ(answer_to("target=other").at("oldest"), nullptr);
}

TEST_F(HistoryRouteTest, ARangeHasItsExitsWithoutTheirEvidenceAndEndsWithTheRecord) {
  const StatusJson json = answer_to("target=shop&since=2h&until=1900000000");
  EXPECT_EQ(json.at("until"), kStart + 9000);
  EXPECT_EQ(json.at("history").at("exits").at(0).at("reason"), "crash");
  EXPECT_THAT(json.dump(), testing::Not(testing::HasSubstr("Orders")));
}

TEST_F(HistoryRouteTest, RefusesBadInputAndAFlood) {
  EXPECT_EQ(ask("").status, 400);
  EXPECT_EQ(ask("target=shop&since=teatime").status, 400);
  int served = 0;
  while (served < 1000 && ask("target=shop").status == 200) ++served;
  EXPECT_GE(served, RequestQuota::kBurst);
  EXPECT_LT(served, 1000);
}

}  // namespace
}  // namespace jvmpulse
