#include "exporter/views/metrics/metrics_route.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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

}  // namespace
}  // namespace jvmpulse
