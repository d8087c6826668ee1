#include "collectors/cpu/cpu_demand_collector.h"

#include <gtest/gtest.h>

#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

class CpuDemand : public testing::Test {
 protected:
  void SetUp() override { run(1, 0); }

  void run(int ticks, double cores, bool throttled = false) {
    for (int tick = 0; tick < ticks; ++tick) {
      reading_.at += interval_;
      reading_.cpu += std::chrono::round<Nanos>(interval_ * cores);
      throttled_periods_ += throttled ? 1 : 0;
      report_ = {};
      Figures figures{.throttling = ThrottlingFigures{.total_periods = throttled_periods_}};
      if (entitlement_) figures.entitlement = EntitlementFigures{.cores = *entitlement_};
      collector_->collect({.process = reading_}, {}, figures, report_);
    }
  }

  std::optional<double> limit(std::string_view bound) const {
    return value_in(report_, kCoveringLimit, {bound});
  }

  std::unique_ptr<Collector> collector_ = cpu_demand_plugin().make();
  Nanos interval_ = std::chrono::seconds(1);
  std::optional<double> entitlement_ = 4;
  ProcessReading reading_;
  std::int64_t throttled_periods_ = 0;
  Report report_;
};

TEST_F(CpuDemand, LeavesOutTheHighestHundredthOfTenMinutes) {
  EXPECT_TRUE(samples_in(report_, kCoveringLimit).empty());
  run(594, 0.5);
  run(6, 3);
  EXPECT_EQ(limit("exact"), 0.5);
  run(1, 2);
  EXPECT_EQ(limit("exact"), 2);
  run(594, 0.25);
  EXPECT_EQ(limit("exact"), 0.25);
}

TEST_F(CpuDemand, IsALowerBoundWhileThrottlingCouldHaveChangedIt) {
  run(300, 0.5);
  run(3, 4, true);
  EXPECT_EQ(limit("exact"), 0.5);
  run(1, 4, true);
  EXPECT_EQ(limit("lower"), 4);
  EXPECT_EQ(limit("exact"), std::nullopt);
  run(600, 0.5);
  EXPECT_EQ(limit("exact"), 0.5);
}

TEST_F(CpuDemand, IsALowerBoundWhereThrottlingCannotBeSeen) {
  entitlement_.reset();
  run(5, 1);
  EXPECT_EQ(limit("lower"), 1);
}

TEST_F(CpuDemand, JoinsFastTicksToSeconds) {
  interval_ = std::chrono::milliseconds(250);
  run(1, 4);
  run(3, 0);
  EXPECT_EQ(limit("exact"), 1);
}

}  // namespace
}  // namespace jvmpulse
