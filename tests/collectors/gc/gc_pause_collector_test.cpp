#include "collectors/gc/gc_pause_collector.h"

#include "tests/support/gc_log_text.h"
#include "tests/support/log_collector_fixture.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

class GcPausePlugin : public LogCollectorTest<gc_pauses_plugin> {
 protected:
  static constexpr std::string_view kYoung = "Young (Normal) (G1 Evacuation Pause) 30M->10M(64M)";

  const Histogram* histogram(std::string_view kind) const {
    for (const Sample* sample : samples_in(report_, kGcPauseSeconds)) {
      if (report_.labels_of(*sample)[0] == kind) return sample->histogram.get();
    }
    return nullptr;
  }

  std::int64_t count(std::string_view kind) const {
    return histogram(kind) != nullptr ? static_cast<std::int64_t>(histogram(kind)->count) : -1;
  }
};

TEST_F(GcPausePlugin, CountsEachPauseOnceByKindAndCause) {
  tick(pause_line(0, 1, kYoung, 4) + pause_line(1, 2, "Remark 12M->12M(64M)", 1));
  EXPECT_EQ(tick(pause_line(2, 3, kYoung, 6)), Reason::kNone);
  ASSERT_EQ(count("young"), 2);
  EXPECT_DOUBLE_EQ(histogram("young")->sum, 0.010);
  EXPECT_EQ(value(kGcPauseCauses, {"young", "G1 Evacuation Pause"}), 2);
  EXPECT_EQ(value(kGcPauseCauses, {"remark", "none"}), 1);
}

TEST_F(GcPausePlugin, ExportsFromZeroOnlyTheKindsThatTheCollectorHas) {
  tick("[0.005s] Using Parallel\n");
  EXPECT_EQ(count("young"), 0);
  EXPECT_EQ(count("full"), 0);
  EXPECT_EQ(count("mixed"), -1);
  EXPECT_EQ(value(kGcAllocated), kAbsent);
  EXPECT_EQ(value(kGcPauseTimeRatio), kAbsent);
}

TEST_F(GcPausePlugin, TotalsAppearOnlyOnceTheBacklogIsRead) {
  EXPECT_EQ(tick(pause_line(0, 1, kYoung, 900), false), Reason::kFirstSample);
  EXPECT_EQ(count("young"), -1);
  EXPECT_EQ(value(kGcLogBehind), 0);

  tick(pause_line(1, 2, kYoung, 800));
  EXPECT_EQ(count("young"), 2);
  tick(pause_line(2, 3, kYoung, 5));
  EXPECT_EQ(value(kGcPauseMax), 0.005);
}

TEST_F(GcPausePlugin, TheLongestPauseIsForgottenAfterAMinute) {
  tick("[0.005s] Using G1\n");
  tick(pause_line(0, 1, kYoung, 50));
  for (int second = 0; second < 59; ++second) tick();
  EXPECT_EQ(value(kGcPauseMax), 0.05);
  tick();
  EXPECT_EQ(value(kGcPauseMax), 0);
}

TEST_F(GcPausePlugin, AllocationIsTheGrowthBetweenPauses) {
  tick(pause_line(0, 1, kYoung, 1) + pause_line(1, 2, "Full (System.gc()) 25M->7M(32M)", 1) +
       pause_line(2, 3, kYoung, 1));
  EXPECT_EQ(value(kGcAllocated), megabytes(30 + 15 + 23));
  EXPECT_EQ(value(kGcHeapAfter), megabytes(10));
  EXPECT_EQ(value(kGcHeapLive), megabytes(7));
  EXPECT_EQ(value(kGcHeapCapacity), megabytes(64));
}

TEST_F(GcPausePlugin, ALogJoinedMidwayCountsNoAllocationBeforeItsFirstPause) {
  tick(pause_line(70, 100, kYoung, 1) + pause_line(71, 101, kYoung, 1));
  EXPECT_EQ(value(kGcAllocated), megabytes(20));
}

TEST_F(GcPausePlugin, RatiosCoverTheNewestPauseAndTheLastTen) {
  tick(pause_line(0, 1, kYoung, 100) + pause_line(1, 2, kYoung, 300));
  EXPECT_DOUBLE_EQ(value(kGcPauseTimeRatio, {"short"}), 0.3);
  EXPECT_DOUBLE_EQ(value(kGcPauseTimeRatio, {"long"}), 0.2);
}

TEST_F(GcPausePlugin, CausesAreBoundedAndNoPauseIsLost) {
  GcLogBatch log{.info = {.format = GcLogFormat::kUnified}};
  for (int id = 0; id < 100; ++id)
    log.pauses.push_back({.kind = PauseKind::kFull, .cause = fmt::format("\xff{}", id)});
  collector_.collect({.gc_log = log}, settings_, report_);
  EXPECT_EQ(samples_in(report_, kGcPauseCauses).size(), GcPauseTotals::kMaxCauses + 1);
  EXPECT_EQ(value(kGcPauseCauses, {"full", "?7"}), 1);
  EXPECT_EQ(value(kGcPauseCauses, {"full", "other"}), 100 - GcPauseTotals::kMaxCauses);
}

TEST_F(GcPausePlugin, CountsFailedEvacuationsAndWhatTheLogLost) {
  tick(pause_line(0, 1, "Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned) 9M->2M(64M)", 8) +
       "[1.262s] 22 messages dropped due to async logging\n"
       "[2.000s] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(6\n");
  EXPECT_EQ(count("mixed"), 1);
  EXPECT_EQ(value(kGcEvacuationFailures), 1);
  EXPECT_EQ(value(kGcLogLosses, {"dropped_message"}), 22);
  EXPECT_EQ(value(kGcLogLosses, {"unreadable_record"}), 1);
}

TEST_F(GcPausePlugin, CountersGoOnAcrossARestartInALogWithoutAProcess) {
  tick(pause_line(0, 5, kYoung, 1));
  tick("[0.005s] Using G1\n" + pause_line(0, 1, kYoung, 500));
  EXPECT_EQ(count("young"), 2);
  EXPECT_DOUBLE_EQ(value(kGcPauseTimeRatio, {"long"}), 0.5);
}

TEST_F(GcPausePlugin, AReaderThatFallsBehindSaysSoAndKeepsItsSeries) {
  tick(pause_line(0, 1, kYoung, 1));
  facts_.gc_log = GcLogBatch{.losses = {.breaks = 1}, .info = reader_.info(), .bytes_behind = 4096};
  report_ = {};
  EXPECT_EQ(collector_.collect(facts_, settings_, report_).reason, Reason::kGcLogBehind);
  EXPECT_EQ(value(kGcLogBehind), 4096);
  EXPECT_EQ(value(kGcLogLosses, {"break"}), 1);
  EXPECT_EQ(count("young"), 1);
}

TEST_F(GcPausePlugin, SaysThatZgcHidesItsPausesRatherThanShowNone) {
  EXPECT_EQ(tick("[0.005s] Using The Z Garbage Collector\n"
                 "[1.000s] GC(0) Garbage Collection (Warmup) 28M(11%)->12M(5%)\n"),
            Reason::kTooLittleLogDetail);
  EXPECT_TRUE(samples_in(report_, kGcPauseSeconds).empty());
}

TEST_F(GcPausePlugin, RatiosFallOnceTheJvmHasGoneIdle) {
  for (int id = 0; id < 20; ++id) tick(pause_line(id, id + 1, kYoung, 990));
  tick();
  EXPECT_NEAR(value(kGcPauseTimeRatio, {"long"}), 0.99, 1e-6);
  for (int second = 0; second < 90; ++second) tick();
  EXPECT_NEAR(value(kGcPauseTimeRatio, {"long"}), 9.9 / 100, 1e-6);
  EXPECT_NEAR(value(kGcPauseTimeRatio, {"short"}), 0.99 / 91, 1e-6);
}

TEST_F(GcPausePlugin, AConcurrentCollectorsAllocationIsAbsentUnlessItsLogStatesIt) {
  for (int id = 0; id < 3; ++id) {
    tick(pause_line(id, id + 1, "Mark Start", 1) +
         fmt::format("[{}.5s] GC({}) Garbage Collection (Warmup) 30M(12%)->10M(4%)\n", id + 1, id));
  }
  EXPECT_EQ(value(kGcHeapAfter), megabytes(10));
  EXPECT_EQ(value(kGcAllocated), kAbsent);
}

TEST_F(GcPausePlugin, TheLongestPauseIsUnknownForAMinuteAfterABacklogWithoutDates) {
  tick("GC(0) Pause Full (System.gc()) 25M->7M(32M) 9000ms\n");
  for (int second = 0; second < 59; ++second) tick();
  EXPECT_EQ(value(kGcPauseMax), kAbsent);
  tick();
  EXPECT_EQ(value(kGcPauseMax), 0);
}

}  // namespace
}  // namespace jvmpulse
