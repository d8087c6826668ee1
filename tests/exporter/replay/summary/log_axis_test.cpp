#include "exporter/replay/summary/log_axis.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

TEST(LogAxis, LeavesOutTheTimeBetweenTwoJvms) {
  LogAxis axis;
  EXPECT_EQ(axis.place({.time = Seconds(100), .lead = Seconds(1)}), 1);
  EXPECT_EQ(axis.place({.time = Seconds(110), .lead = Seconds(1)}), 11);
  EXPECT_EQ(axis.place({.run = 1, .time = Seconds(5000), .lead = Seconds(2)}), 4901);
  EXPECT_EQ(axis.elapsed(), 1 + 10 + 2);
  EXPECT_EQ(axis.restarts(), 1U);
}

TEST(LogAxis, UptimeCarriesOnAcrossARestart) {
  LogAxis axis;
  EXPECT_EQ(axis.place({.uptime = Seconds(30), .lead = Seconds(30)}), 30);
  EXPECT_EQ(axis.place({.run = 1, .uptime = Seconds(10), .lead = Seconds(10)}), 40);
  EXPECT_EQ(axis.spans().back().shift, -30);
}

TEST(LogAxis, UptimeTellsByHowMuchTheDateWasSet) {
  for (const double step : {-3600, 3600}) {
    LogAxis axis;
    axis.place({.uptime = Seconds(10), .time = Seconds(9010), .lead = Seconds(10)});
    EXPECT_EQ(axis.place({.uptime = Seconds(20), .time = Seconds(9020 + step)}), 20);
    EXPECT_EQ(axis.spans().back().shift, 9000 + step);
    EXPECT_EQ(axis.elapsed(), 20);
    EXPECT_EQ(axis.restarts(), 0U);
  }
}

TEST(LogAxis, PausesAfterADateThatStepsBackKeepTheirDistance) {
  LogAxis axis;
  axis.place({.time = Seconds(9000)});
  EXPECT_EQ(axis.place({.time = Seconds(9050)}), 50);
  EXPECT_EQ(axis.place({.time = Seconds(5460), .lead = Seconds(1)}), 51);
  EXPECT_EQ(axis.place({.time = Seconds(5470)}), 61);
}

TEST(LogAxis, WithoutStampsEventsAreNumberedAndTakeNoTime) {
  LogAxis axis;
  EXPECT_EQ(axis.place({}), 1);
  EXPECT_EQ(axis.place({}), 2);
  EXPECT_EQ(axis.elapsed(), std::nullopt);
}

}  // namespace
}  // namespace jvmpulse
