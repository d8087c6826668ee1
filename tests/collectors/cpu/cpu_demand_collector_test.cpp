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
      const Nanos cpu = std::chrono::round<Nanos>(interval_ * cores);
      reading_.cpu += cpu;
      ThreadActivity activity;
      for (int tid = 0; tid < threads_; ++tid)
        activity.changes.push_back({.tid = tid, .cpu = cpu / threads_});
      throttled_periods_ += throttled ? 1 : 0;
      report_ = {};
      Figures figures{.cpu_limits = limits_,
                      .throttling = ThrottlingFigures{.total_periods = throttled_periods_}};
      if (entitlement_) figures.entitlement = EntitlementFigures{.cores = *entitlement_};
      figures.life.uptime = age_ + reading_.at;
      collector_->collect({.now = reading_.at, .process = reading_, .threads = activity, .jvm_stats = stats_},
                          {}, figures, report_);
      demand_ = figures.cpu_demand.value_or(CpuDemandFigures{});
    }
  }

  std::optional<double> limit(std::string_view bound) const {
    return value_in(report_, kCoveringLimit, {bound});
  }

  std::unique_ptr<Collector> collector_ = cpu_demand_plugin().make();
  Nanos interval_ = std::chrono::seconds(1);
  std::optional<double> entitlement_ = 4;
  CpuLimitFigures limits_{.usable_cpus = 4};
  int threads_ = 1;
  Nanos age_ = std::chrono::hours(1);
  JvmStats stats_;
  CpuDemandFigures demand_;
  ProcessReading reading_;
  std::int64_t throttled_periods_ = 0;
  Report report_;
};

TEST_F(CpuDemand, CoversARequestThatFitsInOneQuotaPeriod) {
  EXPECT_TRUE(samples_in(report_, kCoveringLimit).empty());
  run(10, 0.05);
  EXPECT_EQ(limit("exact"), 0.5);
}

TEST_F(CpuDemand, NeedsNoMoreThanItsThreadsOrCpusCanUse) {
  run(1, 0.6);
  EXPECT_EQ(limit("exact"), 1);
  threads_ = 3;
  run(1, 0.6);
  EXPECT_EQ(limit("exact"), 3);
  threads_ = 30;
  run(1, 0.6);
  EXPECT_EQ(limit("exact"), 4);
}

TEST_F(CpuDemand, AQuotaThatNeverThrottledWasEnough) {
  threads_ = 30;
  limits_.quota = 1.5;
  run(10, 0.6);
  EXPECT_EQ(limit("exact"), 1.5);
}

TEST_F(CpuDemand, LeavesOutAHundredthOfTheSecondsUnlessTheyAreTheWork) {
  run(595, 0.05);
  run(5, 0.056);
  EXPECT_EQ(limit("exact"), 0.5);
  run(599, 0.001);
  run(1, 0.08);
  EXPECT_EQ(limit("exact"), 0.8);
}

TEST_F(CpuDemand, IsALowerBoundWhileThrottlingCouldHaveChangedIt) {
  run(300, 0.05);
  run(1, 0.08, true);
  EXPECT_EQ(limit("exact"), 0.5);
  run(3, 0.08, true);
  EXPECT_EQ(limit("lower"), 0.8);
  EXPECT_EQ(limit("exact"), std::nullopt);
  run(600, 0.05);
  EXPECT_EQ(limit("exact"), 0.5);
}

TEST_F(CpuDemand, IsALowerBoundWhereThrottlingCannotBeSeen) {
  entitlement_.reset();
  run(5, 1);
  EXPECT_EQ(limit("lower"), 1);
}

TEST_F(CpuDemand, JoinsFastTicksSinceABurstMayStraddleThem) {
  interval_ = std::chrono::milliseconds(250);
  run(2, 0.1);
  run(2, 0);
  EXPECT_EQ(limit("exact"), 0.5);
}

TEST_F(CpuDemand, AGapOrALongIntervalChangesNothingForASteadyLoad) {
  run(10, 0.04);
  for (const int seconds : {60, 10}) {
    interval_ = std::chrono::seconds(seconds);
    run(2, 0.04);
    EXPECT_NEAR(demand_.cores, 0.4, 1e-9);
    EXPECT_NEAR(demand_.busy_cores, 0.04, 1e-9);
  }
  run(1, 0.6);
  EXPECT_NEAR(demand_.cores, 1, 1e-9) << "one thread can use no more";
}

TEST_F(CpuDemand, ForgetsAStartUpWhichLastsWhileClassesAreLoaded) {
  collector_ = cpu_demand_plugin().make();
  age_ = {};
  threads_ = 4;
  for (int second = 0; second < 150; ++second) {
    stats_.loaded_classes = 100 * second;
    run(1, 2);
  }
  EXPECT_EQ(demand_.cores, 4);
  EXPECT_EQ(demand_.load_seconds, 0);
  run(40, 0.02);
  EXPECT_NEAR(demand_.cores, 0.2, 1e-9);
  EXPECT_NEAR(demand_.load_seconds, 30, 2);
}

}  // namespace
}  // namespace jvmpulse
