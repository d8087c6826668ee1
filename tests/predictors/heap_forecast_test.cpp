#include "predictors/heap_forecast.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

// A heap of 1000 with a young collection each second, whose old objects are collected when it holds 900.
class HeapForecastTest : public testing::Test {
 protected:
  static constexpr double kLimit = 1000;

  // Returns in how many of the seconds growth was suspected.
  int run(int seconds, double leak, double promoted_garbage) {
    int suspicions = 0;
    for (const double end = now_ + seconds; now_ < end;) {
      live_ += leak;
      garbage_ += promoted_garbage;
      const bool old = live_ + garbage_ >= 900;
      if (old) garbage_ = 0;
      forecast_.observe({++now_, live_ + garbage_}, old, kLimit);
      if (forecast_.suspected(kLimit, now_)) ++suspicions;
    }
    return suspicions;
  }

  Exhaustion suspected() const { return forecast_.suspected(kLimit, now_).value_or(Exhaustion{}); }
  bool is_confirmed() const { return forecast_.confirmed(kLimit, now_).has_value(); }

  HeapForecast forecast_;
  double now_ = 0;
  double live_ = 100;
  double garbage_ = 0;
};

TEST_F(HeapForecastTest, GrowthIsSuspectedLongBeforeAnOldCollectionConfirmsIt) {
  run(300, 1, 0);
  EXPECT_NEAR(suspected().seconds, 600, 1);
  EXPECT_FALSE(is_confirmed());
  run(500, 1, 0);
  EXPECT_TRUE(is_confirmed());
}

TEST_F(HeapForecastTest, GarbageIsSuspectedOnlyUntilItIsFirstCollected) {
  EXPECT_GT(run(399, 0, 2), 0);
  EXPECT_EQ(run(2000, 0, 2), 0);
  EXPECT_EQ(run(2000, 0, 3.5), 0) << "a busier hour";
  EXPECT_FALSE(is_confirmed());
}

TEST_F(HeapForecastTest, OneOldCollectionTellsTheLeakFromTheGarbageAboveIt) {
  run(399, 1, 1);
  EXPECT_NEAR(suspected().growth_per_second, 2, 0.01);
  EXPECT_EQ(run(150, 1, 1), 150);
  EXPECT_NEAR(suspected().growth_per_second, 1, 0.01);
  EXPECT_NEAR(suspected().seconds, 351, 5);
}

TEST_F(HeapForecastTest, ALeakFarFasterThanTheKnownGarbageIsSuspectedAtOnce) {
  run(1700, 0, 1);
  run(70, 5, 1);
  EXPECT_NEAR(suspected().growth_per_second, 6, 0.6);
}

}  // namespace
}  // namespace jvmpulse
