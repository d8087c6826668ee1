#include "collectors/gc/copy_scan/copy_scan_collector.h"

#include <gtest/gtest.h>

#include "collectors/forecast_series.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"
#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

class CopyScanPlugin : public testing::Test {
 protected:
  Reason collect(GcLogBatch batch) {
    report_ = {};
    return collector_.collect({.gc_log = std::move(batch)}, {}, report_).reason;
  }

  Reason collect_g1(const GcPause& pause) {
    return collect({.pauses = {pause}, .info = {.vm = "hotspot", .collector = GcKind::kG1}});
  }

  // Four workers, busy for 30 of their 40 ms, on a collection set of 10 MB.
  static GcPause g1_pause() {
    return {.kind = PauseKind::kYoung,
            .heap = HeapChange{.before = 30'000'000, .after = 26'000'000},
            .copied_bytes = 1'000'000,
            .workers = 4,
            .stall = Seconds(0.006),
            .parallel_time = Seconds(0.01),
            .g1 = G1Details{.worker_total = Seconds(0.036),
                            .scanned_cards = 100,
                            .eden_regions = 8,
                            .survivor_regions = 2,
                            .old_regions = 0,
                            .region_bytes = 1'000'000}};
  }

  static ScavengeHistory concurrent_scavenge(std::int64_t number, double factor) {
    return {number, {{.active = 2, .copied = 1, .scanned = 2, .updates = 1, .factor = factor}}, factor, true};
  }

  double value(const Metric& metric, LabelValues labels) const {
    return value_in(report_, metric, labels).value_or(-1);
  }

  LoneCollector collector_{"copy_scan"};
  Report report_;
};

TEST_F(CopyScanPlugin, TgcGivesTheRatioOfSumsAndThePrintedFactors) {
  const ScavengeHistory scavenge{
      .slices = {{.idle = 0, .active = 4, .copied = 12800, .scanned = 25600, .updates = 48, .factor = 0.5},
                 {.idle = 2, .active = 4, .copied = 1600, .scanned = 6400, .updates = 16, .factor = 0.125}},
      .factor = 0.3125};
  EXPECT_EQ(collect({.scavenges = {scavenge}}), Reason::kNone);
  EXPECT_EQ(value(kCopyScanRatio, {"openj9_tgc"}), 0.45);
  EXPECT_EQ(value(kCopyScanRunning, {"openj9_tgc"}), 0.875);
  EXPECT_EQ(value(kCopyScanWorkers, {"openj9_tgc"}), 4);
  EXPECT_EQ(value(kCopyScanFactor, {"openj9_tgc"}), 0.3125);
  EXPECT_EQ(value(kCopyScanLowestFactor, {"openj9_tgc"}), 0.125);
  EXPECT_EQ(value(kCopyScanRatioForecast, {"openj9_tgc", "expected"}), 0.45);
  EXPECT_EQ(value(kCopyScanFactorForecast, {"openj9_tgc", "expected"}), 0.3125);
}

TEST_F(CopyScanPlugin, OnlyTheLastPrintOfAConcurrentScavengeFeedsTheForecast) {
  collect(
      {.scavenges = {concurrent_scavenge(1, 0.9), concurrent_scavenge(1, 0.4), concurrent_scavenge(2, 0.1)}});
  EXPECT_EQ(value(kCopyScanFactor, {"openj9_tgc"}), 0.1);
  EXPECT_EQ(value(kCopyScanFactorForecast, {"openj9_tgc", "expected"}), 0.4);
}

TEST_F(CopyScanPlugin, VerboseGcGivesOnlyTheRunningShareAndOnlyOfScavenges) {
  const GcPause scavenge{
      .kind = PauseKind::kYoung, .workers = 4, .stall = Seconds(1), .parallel_time = Seconds(1)};
  const GcPause global{
      .kind = PauseKind::kFull, .workers = 2, .stall = Seconds(2), .parallel_time = Seconds(1)};
  collect({.pauses = {scavenge, global}, .info = {.vm = "openj9"}});
  EXPECT_EQ(value(kCopyScanRunning, {"openj9_verbose"}), 0.75);
  EXPECT_EQ(value(kCopyScanWorkers, {"openj9_verbose"}), 4);
  EXPECT_EQ(report_.samples.size(), 2U);
}

TEST_F(CopyScanPlugin, G1WithoutFoundRootsGivesSurvival) {
  collect_g1(g1_pause());
  EXPECT_DOUBLE_EQ(value(kCopyScanRatio, {"g1"}), 0.1);
  EXPECT_DOUBLE_EQ(value(kCopyScanRunning, {"g1"}), 0.75);
  EXPECT_DOUBLE_EQ(value(kCopyScanFactor, {"g1"}), 0.075);
  EXPECT_FALSE(value_in(report_, kCopyScanLowestFactor));
}

TEST_F(CopyScanPlugin, G1WithoutItsHeaderTakesTheCollectionSetAsCopiedPlusFreed) {
  GcPause pause = g1_pause();
  pause.g1->region_bytes.reset();
  collect_g1(pause);
  EXPECT_DOUBLE_EQ(value(kCopyScanRatio, {"g1"}), 0.2);
}

TEST_F(CopyScanPlugin, G1WithFoundRootsGivesRootsOverSlots) {
  GcPause pause = g1_pause();
  pause.g1->found_roots = 3200;
  collect_g1(pause);
  EXPECT_EQ(value(kCopyScanRatio, {"g1"}), 0.25);

  pause.g1->slots_per_card = 64;
  collect_g1(pause);
  EXPECT_EQ(value(kCopyScanRatio, {"g1"}), 0.5);
}

TEST_F(CopyScanPlugin, AMissingInputLeavesItsSeriesAbsent) {
  GcPause pause = g1_pause();
  pause.copied_bytes.reset();
  EXPECT_EQ(collect_g1(pause), Reason::kNone);
  EXPECT_TRUE(value_in(report_, kCopyScanRunning));
  EXPECT_FALSE(value_in(report_, kCopyScanRatio) || value_in(report_, kCopyScanFactor));
}

TEST_F(CopyScanPlugin, TheBacklogWarmsTheForecastsButShowsNothing) {
  EXPECT_EQ(collect({.pauses = std::vector(30, g1_pause()), .caught_up = false}), Reason::kFirstSample);
  EXPECT_TRUE(report_.samples.empty());
  collect({});
  EXPECT_EQ(value(kForecastScored, {"copy_scan_ratio_g1"}), 10);
  EXPECT_GE(value(kCopyScanRatioForecast, {"g1", "upper"}), 0.1);
}

TEST_F(CopyScanPlugin, SaysWhyThereAreNoFigures) {
  const GcPause bare{.kind = PauseKind::kYoung};
  EXPECT_EQ(collect({.info = {.collector = GcKind::kG1}}), Reason::kFirstSample);
  EXPECT_EQ(collect({.info = {.collector = GcKind::kZgc}}), Reason::kOtherCollector);
  EXPECT_EQ(collect_g1(bare), Reason::kTooLittleLogDetail);
  EXPECT_EQ(collect({.pauses = {bare}, .info = {.vm = "openj9"}}), Reason::kNoStallTimes);
  EXPECT_TRUE(report_.samples.empty());
}

}  // namespace
}  // namespace jvmpulse
