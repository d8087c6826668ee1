#include "predictors/heap_trend.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace jvmpulse {
namespace {

// A heap of 1000 that is collected each second. Promoted garbage piles up until an old collection.
class HeapTrendTest : public testing::Test {
 protected:
  static constexpr double kLimit = 1000;

  // Returns in how many of the seconds there was a trend.
  int run(int seconds, const std::function<double(double)>& live_at) {
    int with_trend = 0;
    for (const int end = now_ + seconds; now_ < end;) {
      const int since_old = ++now_ % old_every_;
      const double noise = noise_ * static_cast<double>(random_()) / std::mt19937::max();
      trend_.observe({.time = 1.0 * now_, .size = live_at(now_) + garbage_per_second_ * since_old + noise});
      if (since_old == 0) trend_.note_old_collection(kLimit);
      if (trend_.growth(now_)) ++with_trend;
    }
    return with_trend;
  }

  double slope() const { return trend_.growth(now_).value_or(HeapTrend::Line{}).slope; }

  HeapTrend trend_;
  int now_ = 0;
  int old_every_ = 10;
  double garbage_per_second_ = 20;
  double noise_ = 0;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same noise in every run
};

TEST_F(HeapTrendTest, FindsALeakUnderASawtooth) {
  run(200, [](double time) { return 100 + 2 * time; });
  EXPECT_NEAR(slope(), 2, 0.1);
  EXPECT_NEAR(trend_.growth(200).value_or(HeapTrend::Line{}).size_at(200), 500, 15);
}

TEST_F(HeapTrendTest, OneOldCollectionThatFreesNothingConfirmsTheGrowthBeforeIt) {
  old_every_ = 100;
  garbage_per_second_ = 0;
  EXPECT_EQ(run(99, [](double time) { return 4 * time; }), 0);
  run(1, [](double time) { return 4 * time; });
  EXPECT_NEAR(slope(), 4, 1e-9);
}

TEST_F(HeapTrendTest, ASawtoothIsNoTrendWhateverItsPeriod) {
  noise_ = 40;
  for (const int period : {3, 10, 100, 1000}) {
    old_every_ = period;
    garbage_per_second_ = 600.0 / period;
    EXPECT_EQ(run(3000, [](double) { return 300; }), 0) << period;
  }
}

TEST_F(HeapTrendTest, ASingleStepIsNoTrend) {
  EXPECT_EQ(run(600, [](double time) { return time < 205 ? 200 : 700; }), 0);
}

TEST_F(HeapTrendTest, AStepThatHidesWhatAnOldCollectionFreedIsSoonRefuted) {
  const auto step = [](double time) { return time < 200 ? 200 : 700; };
  run(220, step);
  EXPECT_EQ(run(600, step), 0);
}

TEST_F(HeapTrendTest, ACacheThatLevelsOffEndsTheTrendForGood) {
  const auto cache = [](double time) { return 100 + 3 * std::min(time, 200.0); };
  run(200, cache);
  EXPECT_NEAR(slope(), 3, 0.2);
  run(80, cache);
  EXPECT_EQ(run(2000, cache), 0);
}

TEST_F(HeapTrendTest, YoungCollectionsAloneEndIt) {
  run(200, [](double time) { return 3 * time; });
  old_every_ = 1'000'000;
  garbage_per_second_ = 0;
  run(45, [](double) { return 600; });
  EXPECT_EQ(slope(), 0);
}

TEST_F(HeapTrendTest, EndsWhenCollectionsCease) {
  run(200, [](double time) { return 3 * time; });
  EXPECT_TRUE(trend_.growth(260));
  EXPECT_FALSE(trend_.growth(290));
}

TEST_F(HeapTrendTest, FindsAFastLeakAfterHoursOfCalm) {
  const auto late_leak = [](double time) { return 200 + 2 * std::max(0.0, time - 20'000); };
  EXPECT_EQ(run(20'000, late_leak), 0);
  run(200, late_leak);
  EXPECT_NEAR(slope(), 2, 0.3);
}

TEST_F(HeapTrendTest, FindsASlowLeakInNoiseAndHoldsIt) {
  noise_ = 60;
  const auto slow_leak = [](double time) { return 100 + time / 40; };
  run(12'000, slow_leak);
  EXPECT_EQ(run(4000, slow_leak), 4000);
  EXPECT_NEAR(slope(), 1.0 / 40, 0.002);
}

TEST_F(HeapTrendTest, PointsAtOneTimeAreNoTrend) {
  for (std::size_t index = 0; index < 2 * HeapTrend::kMaxPoints; ++index) {
    trend_.observe({.time = 7, .size = static_cast<double>(index)});
    trend_.note_old_collection(kLimit);
  }
  EXPECT_FALSE(trend_.growth(7));
}

}  // namespace
}  // namespace jvmpulse
