#include "findings/paused_stretches.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace jvmpulse {
namespace {

std::optional<PausedStretch> worst_stretch_of(const std::vector<GcPause>& pauses) {
  RecentPauses recent;
  WorstStretch worst;
  for (const GcPause& pause : pauses) {
    recent.add(pause);
    worst.add(recent);
    recent.forget_those_before_the_window();
  }
  return worst.result();
}

double seconds_paused_between(const std::vector<GcPause>& pauses, double from, double to) {
  double seconds = 0;
  for (const GcPause& pause : pauses) {
    const double end = pause.end_uptime->count();
    seconds += std::max(0.0, std::min(end, to) - std::max(end - pause.duration.count(), from));
  }
  return seconds;
}

TEST(WorstStretch, HasTheShareThatTheLogHasAndIsNearlyAsBadAsAnyWindow) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    std::exponential_distribution<double> length(1);
    std::vector<GcPause> pauses;
    for (double now = 0; now < 600;) {
      const double seconds = length(random) * (now > 200 && now < 400 ? seed / 10.0 : 0.1);
      now += seconds + length(random);
      pauses.push_back({.duration = Seconds(seconds), .end_uptime = Seconds(now)});
    }
    const PausedStretch worst = worst_stretch_of(pauses).value();
    EXPECT_NEAR(worst.paused, seconds_paused_between(pauses, worst.from, worst.to), 1e-6) << seed;
    for (const GcPause& pause : pauses) {
      const double end = pause.end_uptime->count();
      EXPECT_GE(worst.share() + 1e-9, 0.95 * seconds_paused_between(pauses, end - 15, end) / 15) << seed;
    }
  }
}

TEST(WorstStretch, OfALongPauseIsThatPause) {
  const auto worst = worst_stretch_of({{.duration = Seconds(0.01), .end_uptime = Seconds(100)},
                                       {.duration = Seconds(55), .end_uptime = Seconds(200)},
                                       {.duration = Seconds(0.01), .end_uptime = Seconds(210)}});
  EXPECT_EQ(worst.value().stamps().first.uptime, Seconds(145));
  EXPECT_EQ(worst.value().length(), 55);
}

TEST(WorstStretch, NeverReachesAcrossARestart) {
  const auto worst = worst_stretch_of({{.duration = Seconds(20), .end_uptime = Seconds(100)},
                                       {.duration = Seconds(30), .end_uptime = Seconds(130), .run = 1}});
  EXPECT_EQ(worst.value().length(), 30);
}

}  // namespace
}  // namespace jvmpulse
