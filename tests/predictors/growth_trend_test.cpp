#include "predictors/growth_trend.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace jvmpulse {
namespace {

// Something with a limit of 1000, measured with some noise.
class GrowthTrendTest : public testing::Test {
 protected:
  static constexpr double kLimit = 1000;

  // Returns at how many of the measurements there was a forecast.
  int run_until(double end, const std::function<double(double)>& size_at) {
    int forecasts = 0;
    while (now_ < end) {
      now_ += step_;
      trend_.observe({now_, size_at(now_) + 20 * static_cast<double>(random_()) / std::mt19937::max()});
      trend_.fit(kLimit, {});
      if (trend_.growth(now_)) ++forecasts;
    }
    return forecasts;
  }

  double seconds_left() const { return trend_.exhaustion(kLimit, now_).value_or(Exhaustion{-1}).seconds; }

  GrowthTrend trend_;
  double now_ = 0;
  double step_ = 1;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same noise in every run
};

TEST_F(GrowthTrendTest, ALeakOfAMinuteOrOfAWeekIsKnownBeforeHalfItsTime) {
  for (const double life : {60.0, 600.0, 3600.0, 86'400.0, 604'800.0}) {
    trend_ = {};
    now_ = 0;
    step_ = std::max(1.0, life / 4000);
    const auto leak = [&](double time) { return 200 + 800 * time / life; };
    EXPECT_GT(run_until(0.4 * life, leak), 0) << life;
    run_until(life / 2, leak);
    EXPECT_NEAR(seconds_left(), life / 2, life / 20) << life;
  }
}

TEST_F(GrowthTrendTest, ALeakIsFoundUnderBurstsAndAfterLongCalm) {
  const auto load = [](double time) {
    return 100 + (std::fmod(time, 30) < 10 ? 200 : 0) + std::max(0.0, time - 5000);
  };
  EXPECT_EQ(run_until(5000, load), 0);
  run_until(5450, load);
  EXPECT_NEAR(seconds_left(), 450, 60);
}

TEST_F(GrowthTrendTest, AStepOrAQuickRampIsNoLeak) {
  EXPECT_EQ(run_until(300, [](double time) { return time < 100 ? 100 : 400; }), 0);
  EXPECT_EQ(run_until(900, [](double time) { return 400 + 40 * std::clamp(time - 500, 0.0, 10.0); }), 0);
}

TEST_F(GrowthTrendTest, WarmingUpIsNoLeak) {
  EXPECT_EQ(run_until(2000, [](double time) { return 50 + 500 * (1 - std::exp(-time / 100)); }), 0);
}

TEST_F(GrowthTrendTest, AWobbleUnderTheLimitIsNoLeak) {
  EXPECT_EQ(run_until(2000, [](double time) { return 960 + 5 * std::sin(time / 50); }), 0);
}

TEST_F(GrowthTrendTest, TheTimeLeftStandsStillOnAPlateauUntilTheLineIsRefuted) {
  const auto cache = [](double time) { return 100 + std::min(time, 500.0); };
  run_until(550, cache);
  EXPECT_NEAR(seconds_left(), 400, 60);
  run_until(700, cache);
  EXPECT_EQ(run_until(3000, cache), 0);
}

TEST_F(GrowthTrendTest, FourPointsAreEnoughAndThreeAreNot) {
  step_ = 100;
  EXPECT_EQ(run_until(300, [](double time) { return 2 * time; }), 0);
  EXPECT_EQ(run_until(400, [](double time) { return 2 * time; }), 1);
}

}  // namespace
}  // namespace jvmpulse
