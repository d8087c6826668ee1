#include "collectors/gc/stalls/stall_collector.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

using GcStalls = LogCollectorTest<gc_stalls_plugin>;

constexpr std::string_view kUsingZgc = "[0.000s] Using The Z Garbage Collector\n";
constexpr std::string_view kUsingShenandoah = "[0.000s] Using Shenandoah\n";

std::string stall_line(double end_uptime, double milliseconds) {
  return fmt::format("[{:.3f}s] Allocation Stall (main) {:.3f}ms\n", end_uptime, milliseconds);
}

TEST_F(GcStalls, AZgcThatHasNotStalledShowsZeros) {
  EXPECT_EQ(tick(kUsingZgc), Reason::kNone);
  EXPECT_EQ(value(kGcStalls, {"allocation"}), 0);
  EXPECT_EQ(value(kGcStalls, {"pacing"}), kAbsent);
}

TEST_F(GcStalls, OtherCollectorsHaveNone) {
  EXPECT_EQ(tick("Using G1\n"), Reason::kOtherCollector);
  EXPECT_FALSE(figures_.stalls);
}

TEST_F(GcStalls, ThreadsThatStallSideBySideCoverTheTimeOnce) {
  tick(kUsingZgc);
  tick(stall_line(1.1, 100) + stall_line(1.3, 100) + stall_line(1.3, 50) + stall_line(1.4, 350) +
       stall_line(1.9, 100));
  EXPECT_EQ(value(kGcStalls, {"allocation"}), 5);
  EXPECT_NEAR(value(kGcStallSeconds, {"allocation"}), 0.7, 1e-9);
  EXPECT_NEAR(value(kGcStalledSeconds), 0.5, 1e-9);
  EXPECT_NEAR(value(kGcStallMax), 0.35, 1e-9);
  EXPECT_NEAR(figures_.stalls.value().recent.value().stalled_ratio.value(), 0.5, 1e-9);
  EXPECT_NEAR(figures_.stalls->stalled_ratio.value(), 0.5 / 0.9, 1e-9);
}

TEST_F(GcStalls, TheBacklogIsInTheTotalsButNotRecent) {
  EXPECT_EQ(tick(std::string(kUsingZgc) + stall_line(1, 200), false), Reason::kFirstSample);
  tick(stall_line(2, 300));
  tick();
  EXPECT_EQ(value(kGcStalls, {"allocation"}), 2);
  EXPECT_EQ(value(kGcStallMax), 0);
}

TEST_F(GcStalls, AStallLeavesTheWindowAfterAMinute) {
  tick(kUsingZgc);
  tick(stall_line(1, 200));
  for (int second = 0; second < 59; ++second) tick();
  EXPECT_EQ(figures_.stalls.value().recent.value().count, 1U);
  tick();
  EXPECT_EQ(figures_.stalls.value().recent.value().count, 0U);
  EXPECT_DOUBLE_EQ(figures_.stalls->longest_seconds, 0.2);
}

TEST_F(GcStalls, PacingCoversWhatTheMostPacedThreadWaited) {
  tick(std::string(kUsingShenandoah) +
       "[2.0s] Allocation pacing accrued:\n[2.0s]  30 of 900 ms ( 3.3%): a\n[2.0s]  10 of 900 ms ( 1.1%): "
       "b\n");
  EXPECT_NEAR(value(kGcStallSeconds, {"pacing"}), 0.04, 1e-9);
  EXPECT_NEAR(value(kGcStalledSeconds), 0.03, 1e-9);
}

TEST_F(GcStalls, HiddenPacingIsUnknownButDegeneratedCyclesCount) {
  tick(kUsingShenandoah);
  const Reason reason =
      tick(pause_line(0, 1, "Init Mark", 1) + pause_line(1, 2, "Degenerated GC (Mark) 9M->2M(9M)", 40) +
           pause_line(2, 3, "Init Mark", 1) + pause_line(3, 4, "Degenerated GC (Mark) 9M->2M(9M)", 60));
  EXPECT_EQ(reason, Reason::kTooLittleLogDetail);
  EXPECT_EQ(value(kGcStalledSeconds), kAbsent);
  const StallFigures stalls = figures_.stalls.value();
  EXPECT_EQ(stalls.recent.value().degenerated_cycles, 2U);
  EXPECT_DOUBLE_EQ(stalls.degenerated_seconds, 0.1);
  EXPECT_FALSE(stalls.recent->stalled_ratio);
}

}  // namespace
}  // namespace jvmpulse
