#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "predictors/block_forecaster.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

TEST(Forecaster, KnowsNothingAtFirstAndGivesItsBoundLast) {
  Forecaster forecaster;
  forecaster.observe(std::nan(""));
  EXPECT_EQ(forecaster.forecast().expected, std::nullopt);
  for (std::uint64_t count = 0; count < Forecaster::kSamplesBeforeBound; ++count) {
    EXPECT_EQ(forecaster.forecast().upper, std::nullopt);
    forecaster.observe(2);
    EXPECT_EQ(forecaster.forecast().expected, 2);
  }
  EXPECT_GE(forecaster.forecast().upper, 2);
  EXPECT_EQ(forecaster.score().scored, 0);
}

TEST(Forecaster, ItsBoundReachesTheConfiguredCoverage) {
  for (const double coverage : {0.8, 0.95, 0.99}) {
    std::mt19937 random(1);
    std::lognormal_distribution<double> skewed(0, 0.7);
    Forecaster forecaster;
    for (int count = 0; count < 10000; ++count) forecaster.observe(skewed(random), {.coverage = coverage});
    const ForecastScore& score = forecaster.score();
    EXPECT_NEAR(1 - static_cast<double>(score.exceeded) / static_cast<double>(score.scored), coverage, 0.01);
  }
}

TEST(Forecaster, ANewAlphaAppliesToTheHistoryItHas) {
  Forecaster forecaster;
  forecaster.observe(10);
  forecaster.observe(20, {.alpha = 0.5});
  EXPECT_EQ(forecaster.forecast().expected, 15);
}

TEST(BlockForecaster, LearnsFromTimeWeightedMeansOfWholeBlocks) {
  BlockForecaster forecaster(5s);
  forecaster.observe(1, 1s, {});
  EXPECT_EQ(forecaster.blocks().samples(), 0);
  forecaster.observe(6, 4s, {});
  EXPECT_EQ(forecaster.blocks().forecast().expected, 5);
  for (int tick = 0; tick < 10; ++tick) forecaster.observe(5, 999ms, {});
  EXPECT_EQ(forecaster.blocks().samples(), 3);
}

}  // namespace
}  // namespace jvmpulse
