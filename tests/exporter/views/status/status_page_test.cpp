#include "exporter/views/status/status_page.h"

#include <gmock/gmock.h>

#include <thread>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class StatusPageTest : public testing::Test {
 protected:
  static constexpr Nanos kWallTimeAtZero = 1'800'000'000s;

  // Moves the clock on, and records these targets with the same figures each.
  void tick(const Figures& figures, Nanos interval = 1s, const std::vector<std::string>& names = {"shop"}) {
    now_ += interval;
    Snapshot snapshot{.taken_at = now_, .wall_time = wall_time()};
    for (const std::string& name : names)
      snapshot.targets.push_back({{.name = name, .pid = 7}, {.figures = figures, .outcomes = outcomes_}});
    page_.record(std::make_shared<const Snapshot>(std::move(snapshot)), interval);
  }

  static Figures using_cores(double cores) { return {.cpu = CpuFigures{.usage_cores = cores}}; }

  static StatusJson parsed(std::string_view text) { return StatusJson::parse(text); }
  Nanos wall_time() const { return kWallTimeAtZero + now_ + wall_clock_jump_; }
  StatusJson target() const { return page_.status("shop").at("targets").at(0); }
  StatusJson gauges() const { return target().at("history").at("gauges"); }
  StatusJson pauses() const { return target().at("history").at("pauses"); }
  HttpResponse ask_api(std::string_view query) const { return page_.answer({query}); }

  Nanos now_ = 1000s;
  Nanos wall_clock_jump_{};
  std::vector<CollectorOutcome> outcomes_;
  StatusPage page_{"/metrics", [this] { return now_; }};
};

TEST_F(StatusPageTest, ShowsWhatTheCollectorsWroteAndNullForTheRest) {
  Figures figures = using_cores(0.123456);
  figures.entitlement = EntitlementFigures{.cores = 1.5, .limit = "quota"};
  figures.heap.max = 268435456;
  figures.findings.push_back({"cpu_throttled", "Throttled", "In 40% of periods.", "Raise the limit."});
  tick(figures);

  const StatusJson shop = target();
  EXPECT_EQ(shop.at("cpu").at("usage_cores"), 0.1235);
  EXPECT_EQ(shop.at("cpu").at("entitlement_limit"), "quota");
  EXPECT_EQ(shop.at("cpu").at("throttled_ratio"), nullptr);
  EXPECT_EQ(shop.at("heap").at("max_bytes"), 268435456);
  EXPECT_EQ(shop.at("vm"), nullptr);
  EXPECT_EQ(shop.at("findings"), parsed(R"([{"name": "cpu_throttled", "title": "Throttled",
                                             "evidence": "In 40% of periods.", "remedy": "Raise the limit.",
                                             "severity": "warning", "subject": null}])"));
  EXPECT_EQ(gauges().at("cpu_entitlement_cores"), parsed("[1.5]"));
  EXPECT_EQ(gauges().at("heap_used_bytes"), parsed("[null]"));
}

TEST_F(StatusPageTest, ListsTheTenBusiestPoolsAndChartsAllOfThemByRole) {
  Figures figures;
  auto& all = figures.threads.emplace().pools;
  for (int pool = 1; pool <= 12; ++pool) all.push_back({.name = std::to_string(pool), .cores = pool});
  all.push_back({.role = Role::kGc, .name = "GC Thread", .cores = 0.5});
  tick(figures);

  const StatusJson pools = target().at("pools");
  ASSERT_EQ(pools.size(), 10U);
  EXPECT_EQ(pools.front().at("name"), "12");
  EXPECT_EQ(pools.back().at("name"), "3");
  EXPECT_EQ(gauges().at("app_cores"), parsed("[78]"));
  EXPECT_EQ(gauges().at("gc_cores"), parsed("[0.5]"));
}

TEST_F(StatusPageTest, ASourceThatCannotBeReadComesWithCauseAndRemedy) {
  outcomes_.push_back({"jvm_stats", Problem{Reason::kPermissionDenied, "/proc/7/root"}});
  tick({});

  const StatusJson collector = target().at("collectors").at(0);
  EXPECT_EQ(collector.at("state"), "unavailable");
  EXPECT_EQ(collector.at("reason"), "permission_denied");
  EXPECT_EQ(collector.at("detail"), "/proc/7/root");
  EXPECT_EQ(collector.at("remedy"), std::string(describe(Reason::kPermissionDenied).remedy));
}

TEST_F(StatusPageTest, OnlyTheChosenTargetComesInFullAndWithItsHistory) {
  tick({}, 1s, {"a&b", "shop"});

  const StatusJson all = parsed(ask_api("").body).at("targets");
  EXPECT_TRUE(all[0].contains("pools") && all[1].contains("pools"));
  EXPECT_FALSE(all[0].contains("history") || all[1].contains("history"));
  const StatusJson one = parsed(ask_api("target=a%26b").body).at("targets");
  EXPECT_TRUE(one[0].contains("pools") && one[0].contains("history"));
  EXPECT_FALSE(one[1].contains("pools") || one[1].contains("history"));
  EXPECT_EQ(parsed(ask_api("target=absent").body).at("targets").size(), 2U);
}

TEST_F(StatusPageTest, HistoryIsTenMinutesOfAtMostOnePointAStepAtAnyInterval) {
  Figures figures = using_cores(1);
  figures.gc_forecasts.pauses.assign(3, {.duration = 5ms});
  for (const auto& [interval, points] : {std::pair<Nanos, std::size_t>{100ms, 301}, {1s, 301}, {60s, 11}}) {
    for (Nanos passed{}; passed < 20min; passed += interval) tick(figures, interval);
    const StatusJson times = gauges().at("time");
    EXPECT_EQ(times.size(), points);
    EXPECT_THAT(times.front().get<double>() - to_seconds(wall_time()),
                testing::AllOf(testing::Ge(-600), testing::Lt(-598)));
    EXPECT_EQ(times.back(), to_seconds(wall_time()));
    EXPECT_EQ(pauses().at("time").size(), points);
    EXPECT_EQ(target().at("history").at("step_seconds"), 2);
  }
}

TEST_F(StatusPageTest, AJumpOfTheWallClockMovesTheWholeHistory) {
  tick(using_cores(1), 2s);
  wall_clock_jump_ = -1h;
  tick(using_cores(2), 2s);

  const double now = to_seconds(wall_time());
  EXPECT_EQ(gauges().at("time"), StatusJson({now - 2, now}));
}

TEST_F(StatusPageTest, APauseOfTheBacklogIsChartedOnlyIfItsDateIsRecent) {
  const Seconds now = wall_time() + 1s;
  Figures figures;
  figures.gc_forecasts.pauses = {{.from_backlog = true, .duration = 1s, .end_time = now - 11min},
                                 {.from_backlog = true, .duration = 2s, .end_time = now - 5min},
                                 {.from_backlog = true, .duration = 3s, .end_uptime = 9s},
                                 {.from_backlog = true, .duration = 4s, .end_time = now + 2h}};
  tick(figures);

  EXPECT_EQ(pauses().at("seconds"), parsed("[2]"));
  EXPECT_EQ(pauses().at("time").at(0), (now - 5min).count());
}

TEST_F(StatusPageTest, TheUndatedPausesOfALongTickKeepTheirDistance) {
  Figures figures;
  figures.gc_forecasts.pauses = {{.duration = 1s, .end_uptime = 100s}, {.duration = 2s, .end_uptime = 140s}};
  tick(figures, 60s);

  const double now = to_seconds(wall_time());
  EXPECT_EQ(pauses().at("time"), StatusJson({now - 40, now}));
}

TEST_F(StatusPageTest, AnEndedTargetKeepsItsHistoryForTenMinutesAndResumesItOnReturn) {
  tick(using_cores(1), 2s);
  tick({}, 2s, {});
  const StatusJson ended = page_.status("shop").at("ended_targets").at(0);
  EXPECT_EQ(ended.at("last_seen"), to_seconds(wall_time() - 2s));
  EXPECT_EQ(ended.at("history").at("gauges").at("cpu_usage_cores"), parsed("[1]"));

  tick(using_cores(2), 2s);
  EXPECT_EQ(gauges().at("cpu_usage_cores"), parsed("[1, 2]"));
  EXPECT_EQ(page_.status().at("ended_targets"), parsed("[]"));

  tick({}, 601s, {});
  EXPECT_EQ(page_.status().at("ended_targets"), parsed("[]"));
}

TEST_F(StatusPageTest, OnlyTheLastFewOfManyEndedTargetsAreKept) {
  for (int job = 100; job < 200; ++job) tick({}, 1s, {std::to_string(job)});

  const StatusJson ended = page_.status().at("ended_targets");
  ASSERT_EQ(ended.size(), StatusPage::kMaxEndedTargets);
  EXPECT_EQ(ended.back().at("name"), "198");
}

TEST_F(StatusPageTest, TheAgeShowsThatSamplingHasStopped) {
  EXPECT_EQ(page_.status(), nullptr);
  tick({});
  now_ += 42s;
  EXPECT_EQ(page_.status().at("age_seconds"), 42);
}

TEST_F(StatusPageTest, OutsideTextGivesValidJsonWithoutMarkup) {
  tick({}, 1s, {"</script>\"\xff"});

  const std::string body = ask_api("").body;
  EXPECT_THAT(body, testing::Not(testing::HasSubstr("<")));
  EXPECT_EQ(parsed(body).at("targets").at(0).at("name"), "</script>\"\uFFFD");
}

TEST(StatusPageConcurrent, EachAnswerIsOfOneTick) {
  StatusPage page("/metrics");
  const auto record = [&](int tick) {
    Snapshot snapshot{.taken_at = tick * kHistoryStep, .targets = {{.identity = {.name = "shop"}}}};
    snapshot.targets[0].collected.figures.cpu = {.usage_cores = static_cast<double>(tick)};
    page.record(std::make_shared<const Snapshot>(std::move(snapshot)), kHistoryStep);
  };
  record(0);
  const std::jthread sampler([&](const std::stop_token& stop) {
    for (int tick = 1; !stop.stop_requested(); ++tick) record(tick);
  });
  for (int request = 0; request < 20; ++request) {
    const StatusJson shop = page.status("shop").at("targets").at(0);
    EXPECT_EQ(shop.at("history").at("gauges").at("cpu_usage_cores").back(), shop.at("cpu").at("usage_cores"));
  }
}

}  // namespace
}  // namespace jvmpulse
