#include "exporter/views/status/pause_history.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

TEST(PauseHistory, AStepShowsItsLongestPauseWithThatPausesBoundAndTheHeapsExtremes) {
  PauseHistory history(2);
  history.add(10.1, {.kind = PauseKind::kYoung, .duration = Seconds(0.25), .heap_after = 100});
  history.add(10.7, {.kind = PauseKind::kFull, .duration = Seconds(0.5), .forecast = {.upper = 0.75}});
  history.add(11.9, {.kind = PauseKind::kYoung, .duration = Seconds(0.125), .heap_after = 300});
  history.add(12.0, {.kind = PauseKind::kRemark, .duration = Seconds(0.125)});

  ASSERT_EQ(history.steps().size(), 2U);
  const PauseStep& first = history.steps().front();
  EXPECT_EQ(first.at, 10.7);
  EXPECT_EQ(first.kind, PauseKind::kFull);
  EXPECT_EQ(first.seconds, 0.5);
  EXPECT_EQ(first.upper, 0.75);
  EXPECT_EQ(first.heap_after, 100);
  EXPECT_EQ(first.highest_heap_after, 300);
  EXPECT_EQ(first.count, 3U);
  EXPECT_TRUE(std::isnan(history.steps().back().upper));
  EXPECT_TRUE(std::isnan(history.steps().back().heap_after));
}

RC_GTEST_PROP(PauseHistory, StaysOrderedAndLosesNeitherTheCountNorTheLongest,
              (const std::vector<std::pair<std::int32_t, std::uint16_t>>& pauses)) {
  PauseHistory history(1e8);
  float longest = 0;
  for (const auto& [at, seconds] : pauses) {
    history.add(at, {.duration = Seconds(seconds)});
    longest = std::max<float>(longest, seconds);
  }

  const auto& steps = history.steps();
  std::size_t count = 0;
  float longest_kept = 0;
  for (const PauseStep& step : steps) {
    count += step.count;
    longest_kept = std::max(longest_kept, step.seconds);
  }
  const auto out_of_order = [](const PauseStep& left, const PauseStep& right) { return left.at >= right.at; };
  const bool ascends = std::adjacent_find(steps.begin(), steps.end(), out_of_order) == steps.end();
  RC_ASSERT(ascends);
  RC_ASSERT(count == pauses.size());
  RC_ASSERT(longest_kept == longest);
}

}  // namespace
}  // namespace jvmpulse
