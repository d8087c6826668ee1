#include "exporter/views/metrics/metrics_route.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "exporter/views/metrics/render_ahead.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

TEST(MetricsRoute, ScrapesOfOneSnapshotShareItsTextAndEachHasItsOwnAge) {
  Nanos now = 11s;
  const MetricsRoute route([&] { return now; });
  const auto snapshot = std::make_shared<const Snapshot>(Snapshot{.taken_at = 10s});
  const HttpResponse first = route.answer(snapshot, 1s, true);
  now = 17s;
  const HttpResponse second = route.answer(snapshot, 1s, false);

  EXPECT_EQ(first.shared_start, second.shared_start);
  EXPECT_THAT(first.body, testing::HasSubstr("\njvmpulse_snapshot_age_seconds 1\n"));
  EXPECT_THAT(second.body, testing::HasSubstr("\njvmpulse_snapshot_age_seconds 7\n"));
  EXPECT_THAT(second.body, testing::HasSubstr("\njvmpulse_config_last_reload_successful 0\n"));
  EXPECT_NE(route.answer(std::make_shared<const Snapshot>(), 1s, true).shared_start, first.shared_start);
}

TEST(MetricsRoute, DropInSeriesSayWhoseTheyAreOnlyIfAsked) {
  static constexpr Metric kDropIn{.name = "jvm_threads_current", .help = "Threads."};
  static constexpr Metric kOwn{.name = "jvmpulse_threads", .help = "Threads."};
  Snapshot snapshot;
  snapshot.targets.resize(2);
  snapshot.targets[0].identity.name = "app";
  snapshot.targets[0].identity.labels = {
      .service = "shop", .pod_namespace = "sales", .pod = "shop-0", .container = "web"};
  snapshot.targets[1].identity.name = "Kafka";
  for (TargetSnapshot& target : snapshot.targets) {
    target.collected.report.add(kDropIn, 7);
    target.collected.report.add(kOwn, 7);
  }

  const std::string page = render_metrics_page(snapshot, {.drop_in_labels = true});
  EXPECT_THAT(page,
              testing::HasSubstr(R"(jvm_threads_current{target="app",application="shop",namespace="sales",)"
                                 R"(pod="shop-0",container="web",instance="sales/shop-0/app"} 7)"));
  EXPECT_THAT(
      page, testing::HasSubstr(R"({target="Kafka",application="Kafka",namespace="",pod="",container=""} 7)"));
  EXPECT_THAT(page, testing::HasSubstr(R"(jvmpulse_threads{target="app"} 7)"));
  EXPECT_THAT(render_metrics_page(snapshot), testing::HasSubstr(R"(jvm_threads_current{target="app"} 7)"));
}

// How many snapshots, one a second, are prepared, and how many scrapes find theirs unprepared.
struct Renders {
  int ahead = 0;
  int on_demand = 0;
};

Renders renders_in(std::chrono::seconds duration, const std::vector<Nanos>& scrapes) {
  Nanos now{};
  const MetricsRoute route([&] { return now; });
  Renders renders;
  for (Nanos tick{}; tick < duration; tick += 1s) {
    now = tick;
    const auto snapshot = std::make_shared<const Snapshot>();
    const bool is_prepared = route.is_scrape_due(1s);
    renders.ahead += is_prepared ? 1 : 0;
    for (const Nanos scrape : scrapes) {
      if (scrape < tick || scrape >= tick + 1s) continue;
      now = scrape;
      route.answer(snapshot, 1s, true);
      renders.on_demand += is_prepared ? 0 : 1;
    }
  }
  return renders;
}

std::vector<Nanos> twenty_rounds(std::initializer_list<Nanos> offsets) {
  std::vector<Nanos> scrapes;
  for (int round = 0; round < 20; ++round) {
    for (const Nanos offset : offsets) scrapes.emplace_back(round * 15s + offset + (round % 3) * 20ms);
  }
  return scrapes;
}

TEST(MetricsRoute, OnlyTheSnapshotsThatWillBeScrapedAreDueAndNoneOnceScrapesStop) {
  EXPECT_EQ(renders_in(600s, {}).ahead, 0);
  const Renders renders = renders_in(600s, twenty_rounds({500ms}));
  EXPECT_EQ(renders.on_demand, 2);
  EXPECT_EQ(renders.ahead, 18 + 1);  // and the one that never came
}

TEST(MetricsRoute, ScrapesThatStraddleATickOrComeFromSeveralServersAreExpected) {
  EXPECT_EQ(renders_in(300s, twenty_rounds({980ms})).on_demand, 2);
  const Renders of_two = renders_in(300s, twenty_rounds({500ms, 4500ms}));
  EXPECT_EQ(of_two.on_demand, 3);
  EXPECT_LE(of_two.ahead, 60);
}

TEST(MetricsRoute, AScrapeThatIsDueTakesThePageThatTheSlowLanePrepared) {
  Nanos now{};
  const auto route = std::make_shared<const MetricsRoute>([&] { return now; });
  const SlowLane lane;
  const auto tasks = lane.make_group();
  const auto snapshot = std::make_shared<Snapshot>();
  snapshot->machine.report.add(kSampleInterval, 1);
  snapshot->targets.resize(3);
  for (; now < 30s; now += 15s) {
    EXPECT_FALSE(render_ahead_if_due(*tasks, route, snapshot, 1s, PageOptions()).wait_for(60s));
    route->answer(std::make_shared<const Snapshot>(*snapshot), 1s, true).shared_start->plain();
    route->forget_page();
  }
  ASSERT_EQ(render_ahead_if_due(*tasks, route, snapshot, 1s, PageOptions()).wait_for(60s),
            TaskHandle::End::kFinished);
  snapshot->machine.report.samples.clear();  // a second render would show this
  EXPECT_THAT(*route->answer(snapshot, 1s, true).shared_start->plain(), testing::EndsWith("_seconds 1\n"));
}

}  // namespace
}  // namespace jvmpulse
