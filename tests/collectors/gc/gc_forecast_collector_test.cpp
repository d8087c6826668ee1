#include "collectors/gc/gc_forecast_collector.h"

#include "collectors/forecast_series.h"
#include "tests/support/gc_log_text.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

class GcForecastPlugin : public LogCollectorTest<gc_forecasts_plugin> {
 protected:
  // A pause that ends one second after the last, with 20 MB allocated in between.
  std::string next(std::string_view kind, double milliseconds) {
    ++pauses_;
    return pause_line(pauses_ - 1, pauses_, fmt::format("{} 20M->0M(64M)", kind), milliseconds);
  }

  int pauses_ = 0;
};

TEST_F(GcForecastPlugin, KeepsKindsApartAndAllTogether) {
  tick(next("Young", 10));
  EXPECT_EQ(tick(next("Full", 110)), Reason::kNone);
  EXPECT_DOUBLE_EQ(value(kGcPauseForecast, {"young", "expected"}), 0.010);
  EXPECT_DOUBLE_EQ(value(kGcPauseForecast, {"full", "expected"}), 0.110);
  EXPECT_DOUBLE_EQ(value(kGcPauseForecast, {"any", "expected"}), 0.040);
  EXPECT_EQ(value(kGcPauseForecast, {"mixed"}), kAbsent);
}

TEST_F(GcForecastPlugin, EachPauseIsReportedWithTheForecastMadeBeforeIt) {
  tick(next("Young", 10));
  ASSERT_EQ(figures_.gc_forecasts.pauses.size(), 1U);
  EXPECT_EQ(figures_.gc_forecasts.pauses[0].forecast.expected, std::nullopt);
  tick(next("Young", 500));
  ASSERT_EQ(figures_.gc_forecasts.pauses.size(), 1U);
  EXPECT_EQ(figures_.gc_forecasts.pauses[0].forecast.expected, 0.010);
}

TEST_F(GcForecastPlugin, TheBoundAppearsAfterTwentyPausesAndIsScoredFromThen) {
  for (int pause = 0; pause < 19; ++pause) tick(next("Young", 10));
  EXPECT_EQ(value(kGcPauseForecast, {"young", "upper"}), kAbsent);
  tick(next("Young", 10));
  EXPECT_GT(value(kGcPauseForecast, {"young", "upper"}), 0.010);
  tick(next("Young", 10));
  tick(next("Young", 90));
  EXPECT_EQ(value(kForecastScored, {"gc_pause_young"}), 2);
  EXPECT_EQ(value(kForecastExceeded, {"gc_pause_young"}), 1);
}

TEST_F(GcForecastPlugin, ForecastsAllocationAndThePauseTimeRatio) {
  for (int pause = 0; pause < 5; ++pause) tick(next("Young", 100));
  EXPECT_DOUBLE_EQ(value(kGcAllocationForecast, {"expected"}), megabytes(20));
  EXPECT_DOUBLE_EQ(value(kGcPauseTimeForecast, {"expected"}), 0.1);
}

TEST_F(GcForecastPlugin, TheBacklogWarmsTheForecastsWithoutShowingThem) {
  EXPECT_EQ(tick(next("Young", 10), false), Reason::kFirstSample);
  EXPECT_TRUE(report_.samples.empty());
  tick(next("Young", 10));
  EXPECT_TRUE(figures_.gc_forecasts.pauses.at(0).from_backlog);
  EXPECT_DOUBLE_EQ(value(kGcPauseForecast, {"young", "expected"}), 0.010);
  tick(next("Young", 10));
  EXPECT_FALSE(figures_.gc_forecasts.pauses.at(0).from_backlog);
}

}  // namespace
}  // namespace jvmpulse
