#include "findings/findings_collector.h"

#include <gmock/gmock.h>

#include <cmath>

#include "collectors/gc/symptoms/symptom_steps.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A busy but healthy JVM with a quota of 4 cores on a machine of 8, until a test changes it.
class Findings : public testing::Test {
 protected:
  // The findings after so many more ticks of a second.
  std::vector<std::string_view> after(int seconds) {
    for (int second = 0; second < seconds; ++second) tick();
    std::vector<std::string_view> names;
    for (const Finding& finding : figures_.findings) {
      names.push_back(finding.name);
      EXPECT_EQ(value_in(report_, kFinding, {finding.name}), 1);
    }
    EXPECT_EQ(samples_in(report_, kFinding).size(), names.size());
    return names;
  }

  const std::string& evidence(std::size_t index = 0) const { return figures_.findings.at(index).evidence; }
  const std::string& remedy(std::size_t index = 0) const { return figures_.findings.at(index).remedy; }

  double quota_ = 4;
  double throttled_share_ = 0;
  double app_cores_ = 2;
  double gc_cores_ = 0.1;
  double jit_cores_ = 0.1;
  double busiest_duty_ = 0.4;
  double busiest_waiting_ = 0;
  double waiting_ = 0.1;
  double neighbour_cores_ = 3;
  double stolen_cores_ = 0.1;
  bool has_log_ = true;
  int pauses_per_second_ = 1;
  double pause_seconds_ = 0.03;
  double pause_cpu_seconds_ = 0.1;
  std::string vm_ = "hotspot";
  std::string worker_pool_ = "GC Thread";
  double workers_ = 4;
  double live_mebibytes_ = 300;
  std::optional<double> exhaustion_seconds_;

 private:
  static constexpr double kMebibyte = 1024 * 1024;

  void tick() {
    const double usage = app_cores_ + gc_cores_ + jit_cores_;
    const Facts facts{.now = now_ += std::chrono::seconds(1)};
    figures_ = {.machine = MachineFigures{
                    .cpus = 8, .usage_cores = usage + neighbour_cores_, .steal_ratio = stolen_cores_ / 8}};
    describe_cpu(usage);
    describe_gc();
    report_ = {};
    burden_->collect(facts, {}, figures_, report_);
    collector_->collect(facts, {}, figures_, report_);
  }

  void describe_cpu(double usage) {
    figures_.cpu = {.usage_cores = usage};
    figures_.entitlement = EntitlementFigures{.cores = quota_};
    figures_.cpu_limits = {.usable_cpus = 8, .quota = quota_};
    figures_.throttling = {.ratio = throttled_share_,
                           .total_seconds = throttled_seconds_ += throttled_share_};
    figures_.threads = {
        .pools = {{Role::kApp, "orders", 8, app_cores_, busiest_duty_},
                  {Role::kGc, worker_pool_, static_cast<int>(workers_), gc_cores_},
                  {Role::kJit, "C2 CompilerThre", 1, jit_cores_, std::min(1.0, jit_cores_)}},
        .busiest = {{.role = "app", .pool = "orders", .duty = busiest_duty_, .waiting = busiest_waiting_}},
        .waiting_for_cpu = waiting_};
  }

  void describe_gc() {
    pauses_.count += static_cast<std::uint64_t>(pauses_per_second_);
    pauses_.seconds += pauses_per_second_ * pause_seconds_;
    figures_.pauses = pauses_;
    figures_.jvm.vm = vm_;
    figures_.heap.max = 1024 * kMebibyte;
    if (!has_log_) return;
    figures_.pauses->cpu_seconds = pause_cpu_total_ += pauses_per_second_ * pause_cpu_seconds_;
    figures_.gc_symptoms.now = GcSymptoms{.live_bytes = live_mebibytes_ * kMebibyte};
    if (exhaustion_seconds_) figures_.heap_outlook.growth = {kMebibyte / 60, *exhaustion_seconds_};
  }

  std::unique_ptr<Collector> burden_ = pause_burden_step().make();
  std::unique_ptr<Collector> collector_ = findings_plugin().make();
  Nanos now_{};
  PauseFigures pauses_;
  double pause_cpu_total_ = 0;
  double throttled_seconds_ = 0;
  Figures figures_;
  Report report_;
};

TEST_F(Findings, AHealthyJvmHasNone) {
  for (int second = 0; second < 60; ++second) EXPECT_THAT(after(1), IsEmpty());
}

TEST_F(Findings, OpenJ9sWorkersExceedTheCoresToo) {
  vm_ = "openj9";
  worker_pool_ = "GC Worker";
  workers_ = 7;
  has_log_ = false;
  EXPECT_THAT(after(5), ElementsAre("gc_workers_exceed_cores"));
  EXPECT_EQ(evidence(), "8 GC workers share 4.00 cores.");
  EXPECT_THAT(remedy(), HasSubstr("-Xgcthreads4"));
}

TEST_F(Findings, UnknownInputsGiveNone) {
  const auto collector = findings_plugin().make();
  for (int second = 0; second < 10; ++second) {
    Figures figures;
    Report report;
    EXPECT_EQ(collector->collect({.now = std::chrono::seconds(second)}, {}, figures, report).reason,
              Reason::kNone);
    EXPECT_THAT(figures.findings, IsEmpty());
  }
}

TEST_F(Findings, ShowAfterThreeSecondsAndClearAfterTen) {
  throttled_share_ = 0.2;
  EXPECT_THAT(after(3), IsEmpty());
  EXPECT_THAT(after(1), ElementsAre("cpu_throttled"));
  throttled_share_ = 0;
  EXPECT_THAT(after(10), ElementsAre("cpu_throttled"));
  EXPECT_THAT(after(1), IsEmpty());
}

TEST_F(Findings, AFigureThatHoversAtItsThresholdChangesNothing) {
  const auto hover = [&](std::size_t expected) {
    for (int second = 0; second < 40; ++second) {
      throttled_share_ = second % 2 == 0 ? 0.04 : 0.06;
      EXPECT_EQ(after(1).size(), expected);
    }
  };
  hover(0);
  after(4);
  hover(1);
}

TEST_F(Findings, ThrottlingTellsBurstsFromSteadyDemand) {
  throttled_share_ = 0.2;
  EXPECT_THAT(after(5), ElementsAre("cpu_throttled"));
  EXPECT_THAT(evidence(),
              HasSubstr("20% of the quota's periods were throttled, at a mean use of 2.20 of 4.00"));
  EXPECT_THAT(remedy(), HasSubstr("bursts"));
  app_cores_ = 3.7;
  after(1);
  EXPECT_THAT(remedy(), HasSubstr("Raise the CPU limit: try 8 cores"));
}

TEST_F(Findings, NeighboursThatTakeTheCpus) {
  waiting_ = 2;
  neighbour_cores_ = 5.5;
  EXPECT_THAT(after(5), ElementsAre("cpu_contended"));
  EXPECT_THAT(evidence(), HasSubstr("got 2.20 cores, while other processes used 5.50"));
}

TEST_F(Findings, WaitingForItsOwnThreadsOrQuotaIsNotTheNeighboursFault) {
  waiting_ = 6;
  neighbour_cores_ = 1;
  EXPECT_THAT(after(20), IsEmpty());
  quota_ = 8;
  app_cores_ = 6.8;
  EXPECT_THAT(after(20), IsEmpty());
  app_cores_ = 2;
  neighbour_cores_ = 5.5;
  throttled_share_ = 0.5;
  EXPECT_THAT(after(20), ElementsAre("cpu_throttled"));
}

TEST_F(Findings, Steal) {
  stolen_cores_ = 2;
  EXPECT_THAT(after(5), ElementsAre("cpu_contended"));
  EXPECT_THAT(evidence(), HasSubstr("hypervisor gave 25%"));
}

TEST_F(Findings, APinnedThreadCountsOnlyWhileCoresAreFree) {
  busiest_duty_ = 0.98;
  EXPECT_THAT(after(5), ElementsAre("thread_pinned"));
  EXPECT_THAT(evidence(), HasSubstr("\"orders\" ran 98%"));
  app_cores_ = 3.6;
  EXPECT_THAT(after(11), IsEmpty());
}

TEST_F(Findings, APinnedThreadCountsTheTimeThatItWasDenied) {
  busiest_duty_ = 0.8;
  EXPECT_THAT(after(5), IsEmpty());
  busiest_waiting_ = 0.15;
  EXPECT_THAT(after(5), ElementsAre("thread_pinned"));
  busiest_waiting_ = neighbour_cores_ = stolen_cores_ = 0;
  EXPECT_THAT(after(11), IsEmpty());
  stolen_cores_ = 0.56;
  EXPECT_THAT(after(5), ElementsAre("thread_pinned"));
  EXPECT_THAT(evidence(), HasSubstr("ran 80% of the time and waited for a CPU another 20%"));
}

TEST_F(Findings, LongPausesInACrowdedHeap) {
  pauses_per_second_ = 10;
  live_mebibytes_ = 900;
  EXPECT_THAT(after(5), ElementsAre("gc_overhead"));
  EXPECT_THAT(evidence(), HasSubstr("Pauses took 30% of the time. 900 MiB of the heap's 1024 MiB"));
  EXPECT_THAT(remedy(), HasSubstr("-Xmx1800m"));
}

TEST_F(Findings, GcOverheadNeedsNoLogAndALogThatAppearsIsNoBurst) {
  has_log_ = false;
  EXPECT_THAT(after(100), IsEmpty());
  has_log_ = true;
  EXPECT_THAT(after(5), IsEmpty());
  has_log_ = false;
  pauses_per_second_ = 10;
  EXPECT_THAT(after(15), ElementsAre("gc_overhead"));
}

TEST_F(Findings, AConcurrentCollectorsCpu) {
  gc_cores_ = 1.5;
  EXPECT_THAT(after(5), ElementsAre("gc_overhead"));
  EXPECT_EQ(evidence(), "GC threads used 1.50 of the process's 4.00 cores.");
}

TEST_F(Findings, PausesAreStretchedOnlyIfTheCgroupWasThrottled) {
  pause_seconds_ = 0.075;
  EXPECT_THAT(after(20), IsEmpty());
  throttled_share_ = 0.1;
  EXPECT_THAT(after(20), ElementsAre("cpu_throttled", "gc_pauses_throttled"));
  EXPECT_THAT(evidence(1), HasSubstr("about 67% of that"));
}

TEST_F(Findings, MoreWorkersThanCoresRoundedUp) {
  quota_ = 3.5;
  EXPECT_THAT(after(5), IsEmpty());
  workers_ = 8;
  EXPECT_THAT(after(5), ElementsAre("gc_workers_exceed_cores"));
  EXPECT_EQ(remedy(), "Add -XX:ParallelGCThreads=4 to the JVM's options.");
}

TEST_F(Findings, JitWarmUpIsNoPinnedThreadAndNeedsRealCpu) {
  app_cores_ = gc_cores_ = 0.01;
  EXPECT_THAT(after(5), IsEmpty());
  jit_cores_ = 1;
  EXPECT_THAT(after(5), ElementsAre("jit_warmup"));
  EXPECT_THAT(evidence(), HasSubstr("1.00 cores, 98%"));
}

TEST_F(Findings, AGrowingHeapComesFirst) {
  exhaustion_seconds_ = 12 * 3600;
  busiest_duty_ = 1;
  EXPECT_THAT(after(5), ElementsAre("heap_growing", "thread_pinned"));
  EXPECT_THAT(evidence(), HasSubstr("The heap grows by 60.0 MiB an hour and is full in 12 hours"));
}

}  // namespace
}  // namespace jvmpulse
