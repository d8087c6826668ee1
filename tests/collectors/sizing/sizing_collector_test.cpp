#include "collectors/sizing/sizing_collector.h"

#include <gmock/gmock.h>

#include "collectors/state_archive.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class AdvisedSizes : public testing::Test {
 protected:
  static constexpr std::int64_t kMiB = 1 << 20;

  AdvisedSizes() { figures_.pause_stream = PauseStream{}; }

  void after(Nanos time) {
    now_ += time;
    report_ = {};
    reason_ =
        collector_->collect({.now = now_, .process = ProcessReading{}}, settings_, figures_, report_).reason;
    figures_.pause_stream = PauseStream{};
  }

  // The advised heap, in MiB, after a pause that left so many.
  std::optional<double> heap_after(PauseKind kind, int left, bool includes_old = false) {
    figures_.pause_stream->pauses.push_back(
        {.pause = {
             .kind = kind, .heap = HeapChange{.after = left * kMiB}, .heap_includes_old = includes_old}});
    after(1min);
    const auto bytes = value_in(report_, kAdvisedMemory, {"heap"});
    return bytes ? std::optional(*bytes / kMiB) : std::nullopt;
  }

  std::optional<double> cores(std::string_view setting, std::string_view bound = "enough") const {
    return value_in(report_, kAdvisedCpu, {setting, bound});
  }

  // Of jvmpulse with Collector::keep, and of the JVM with Collector::keep_for_service.
  void restart(void (Collector::*keep)(StateArchive&)) {
    const auto keep_all = [&](StateArchive& archive) { (*collector_.*keep)(archive); };
    const std::string saved = save_as_bytes(keep_all);
    collector_ = sizing_plugin().make();
    ASSERT_TRUE(restore_from_bytes(saved, keep_all));
  }

  Settings settings_;
  Figures figures_{
      .cpu_limits = {.usable_cpus = 8},
      .cpu_demand = CpuDemandFigures{.cores = 0.5, .is_exact = true, .busy_cores = 0.05, .load_seconds = 300},
      .heap = {.max = 4096.0 * kMiB}};
  Report report_;
  Reason reason_ = Reason::kNotRead;

 private:
  std::unique_ptr<Collector> collector_ = sizing_plugin().make();
  Nanos now_{};
};

TEST_F(AdvisedSizes, TheRequestFollowsTheUseAndTheLimitIsAtLeastACore) {
  after(1s);
  EXPECT_EQ(cores("request"), 0.06);
  EXPECT_EQ(cores("limit"), 1);
  EXPECT_EQ(value_in(report_, kAdviceWindow), 300);
}

TEST_F(AdvisedSizes, APeakIsRememberedForADayButAStartIsNot) {
  figures_.cpu_demand->cores = 6;
  figures_.cpu_demand->load_seconds = 0;
  after(1min);
  figures_.cpu_demand = {.cores = 3, .is_exact = true, .load_seconds = 600};
  after(10min);
  figures_.cpu_demand->cores = 1;
  after(23h);
  EXPECT_EQ(cores("limit"), 3.6);
  after(3h);
  EXPECT_EQ(cores("limit"), 1.2);
}

TEST_F(AdvisedSizes, AQuotaIsRaisedOnlyIfItThrottled) {
  figures_.cpu_limits.quota = figures_.cpu_demand->cores = 2;
  after(1min);
  EXPECT_EQ(cores("limit"), 2);
  figures_.cpu_demand->is_exact = false;
  after(1min);
  EXPECT_EQ(cores("limit", "lower"), 2.4);
}

TEST_F(AdvisedSizes, TheHeapIgnoresASawtoothButNotDataThatCameAfterTheLastOldCollection) {
  EXPECT_EQ(heap_after(PauseKind::kFull, 32, true), 96);
  EXPECT_EQ(heap_after(PauseKind::kYoung, 640), 1920);
  heap_after(PauseKind::kMixed, 480, true);
  heap_after(PauseKind::kMixed, 320, true);
  EXPECT_EQ(heap_after(PauseKind::kYoung, 330), 960);
  EXPECT_EQ(heap_after(PauseKind::kYoung, 630), 960);
}

TEST_F(AdvisedSizes, OnlyMeasuredLiveDataAsksForMoreHeap) {
  EXPECT_EQ(heap_after(PauseKind::kYoung, 2048), 4096);
  EXPECT_EQ(heap_after(PauseKind::kFull, 2048, true), 6144);
}

TEST_F(AdvisedSizes, TheMemoryLimitHoldsTheAdvisedHeapAndAllBesideIt) {
  figures_.memory = {.process = ProcessMemory{.anonymous = 2000.0 * kMiB},
                     .outside_heap = 150.0 * kMiB,
                     .outside_heap_at_most = 200.0 * kMiB};
  EXPECT_EQ(heap_after(PauseKind::kFull, 160, true), 480);
  EXPECT_EQ(value_in(report_, kAdvisedMemory, {"limit"}), 896 * kMiB);
  figures_.memory->container = {.unreclaimable = 2320.0 * kMiB, .limit = 8192.0 * kMiB};
  after(1min);
  EXPECT_EQ(value_in(report_, kAdvisedMemory, {"limit"}), 1376 * kMiB);
}

TEST_F(AdvisedSizes, NoSizeFitsALeak) {
  figures_.heap_outlook.growth = LiveGrowth{};
  EXPECT_EQ(heap_after(PauseKind::kFull, 100, true), std::nullopt);
  EXPECT_EQ(value_in(report_, kAdvisedMemory, {"limit"}), std::nullopt);
  EXPECT_THAT(figures_.sizing->heap.evidence, testing::HasSubstr("growing"));
}

TEST_F(AdvisedSizes, NoneIsGivenUntilALoadHasBeenWatched) {
  figures_.cpu_demand->load_seconds = 299;
  after(1s);
  EXPECT_TRUE(report_.samples.empty());
  EXPECT_EQ(reason_, Reason::kLoadNotSeen);
  EXPECT_THAT(figures_.sizing->no_advice, testing::HasSubstr("watched for 5 minutes after start-up"));

  figures_.cpu_demand = {.cores = 0.03, .is_exact = true, .busy_cores = 0.002, .load_seconds = 7200};
  after(2h);
  EXPECT_TRUE(report_.samples.empty());
  EXPECT_THAT(figures_.sizing->no_advice, testing::HasSubstr("idle"));
}

TEST_F(AdvisedSizes, TheyStayAboveWhatAnEarlierLifeDiedOfWhenItsExitIsForgotten) {
  figures_.memory = {.process = ProcessMemory{}, .outside_heap_at_most = 32.0 * kMiB};
  const auto exit = [](ExitReason reason, double heap, double limit) {
    return LifeFigures::EarlierExit{
        {.reason = reason, .max_heap = heap * kMiB, .memory_limit = limit * kMiB}};
  };
  figures_.life.earlier_exits = {exit(ExitReason::kOutOfMemoryError, 256, 4096),
                                 exit(ExitReason::kOomKill, 512, 1024),
                                 exit(ExitReason::kOrderly, 999, 9999)};
  after(1s);
  figures_.life.earlier_exits.clear();
  after(5h);
  EXPECT_EQ(heap_after(PauseKind::kFull, 4, true), 384);
  EXPECT_EQ(value_in(report_, kAdvisedMemory, {"limit"}), 1536 * kMiB);
  EXPECT_THAT(figures_.sizing->heap.evidence, testing::HasSubstr("with a heap of 256 MiB"));
}

TEST_F(AdvisedSizes, ARestartOfJvmpulseChangesNoneThoughTheBacklogComesAgain) {
  figures_.cpu_demand->cores = 3;
  heap_after(PauseKind::kFull, 32, true);
  EXPECT_EQ(heap_after(PauseKind::kYoung, 640), 1920);
  restart(&Collector::keep);
  figures_.cpu_demand->cores = 0.5;
  figures_.pause_stream->pauses.push_back(
      {.pause = {.kind = PauseKind::kFull, .heap = HeapChange{.after = 32 * kMiB}, .heap_includes_old = true},
       .from_backlog = true});
  after(1min);
  EXPECT_EQ(value_in(report_, kAdvisedMemory, {"heap"}), 1920 * kMiB);
  EXPECT_EQ(cores("limit"), 3.6);
}

TEST_F(AdvisedSizes, TheServicesNextProcessGoesOnFromItsPeaksForAsLongAsTheRecordKeepsThem) {
  settings_.longest_advice_window = 14 * 24h;
  figures_.cpu_demand->cores = 3;
  EXPECT_EQ(heap_after(PauseKind::kFull, 320, true), 960);
  restart(&Collector::keep_for_service);
  figures_.cpu_demand = {.cores = 6, .is_exact = true, .busy_cores = 2};  // its start-up
  EXPECT_EQ(heap_after(PauseKind::kFull, 32, true), 960);
  EXPECT_EQ(cores("limit"), 3.6);
  figures_.cpu_demand = {.cores = 1, .is_exact = true, .load_seconds = 600};
  after(13 * 24h);
  EXPECT_EQ(cores("limit"), 3.6);
  EXPECT_EQ(value_in(report_, kAdviceWindow), 900);
  after(2 * 24h);
  EXPECT_EQ(heap_after(PauseKind::kFull, 32, true), 96);
  EXPECT_EQ(cores("limit"), 1.2);
}

TEST_F(AdvisedSizes, WhatALeakTookIsNotPassedOn) {
  figures_.heap_outlook.growth = LiveGrowth{};
  heap_after(PauseKind::kFull, 3000, true);
  restart(&Collector::keep_for_service);
  figures_.heap_outlook.growth.reset();
  EXPECT_EQ(heap_after(PauseKind::kFull, 32, true), 96);
}

TEST_F(AdvisedSizes, ThrottlingIsForgottenOnceTheLoadWasSeenUnderAHigherQuota) {
  figures_.cpu_limits.quota = figures_.cpu_demand->cores = 2;
  figures_.cpu_demand->is_exact = false;
  after(1min);
  restart(&Collector::keep_for_service);
  figures_.cpu_limits.quota = 4;
  figures_.cpu_demand = {.cores = 2.5, .is_exact = true};
  after(1min);
  EXPECT_EQ(cores("limit", "lower"), 2.4);
  figures_.cpu_demand->load_seconds = 300;
  after(5min);
  EXPECT_EQ(cores("limit"), 3);
}

TEST_F(AdvisedSizes, AHeapThatWasFullIsNotAdvisedAgain) {
  figures_.heap.max = 256.0 * kMiB;
  figures_.gc_symptoms.now = GcSymptoms{.out_of_memory = OutOfMemoryKind::kHeap};
  after(1s);
  figures_.gc_symptoms.now.reset();
  EXPECT_EQ(heap_after(PauseKind::kFull, 4, true), 384);
}

}  // namespace
}  // namespace jvmpulse
