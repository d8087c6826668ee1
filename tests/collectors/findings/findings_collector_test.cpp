#include "collectors/findings/findings_collector.h"

#include <gmock/gmock.h>

#include <cmath>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/cpu/throttling.h"
#include "collectors/findings/finding_metrics.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/threads/threads_collector.h"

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
    for (const Finding& finding : report_.findings) {
      names.push_back(finding.name);
      EXPECT_EQ(report_.value(kFinding, {finding.name}), 1);
    }
    EXPECT_EQ(report_.samples_of(kFinding).size(), names.size());
    return names;
  }

  const std::string& evidence(std::size_t index = 0) const { return report_.findings.at(index).evidence; }
  const std::string& remedy(std::size_t index = 0) const { return report_.findings.at(index).remedy; }

  double quota_ = 4;
  double throttled_share_ = 0;
  double app_cores_ = 2;
  double gc_cores_ = 0.1;
  double jit_cores_ = 0.1;
  double busiest_duty_ = 0.4;
  double waiting_ = 0.1;
  double neighbour_cores_ = 3;
  double stolen_cores_ = 0.1;
  bool has_log_ = true;
  int pauses_per_second_ = 1;
  double pause_seconds_ = 0.03;
  double pause_cpu_seconds_ = 0.1;
  double workers_ = 4;
  double running_ = 0.9;
  double live_mebibytes_ = 300;
  std::optional<double> exhaustion_seconds_;

 private:
  static constexpr double kMebibyte = 1024 * 1024;

  void tick() {
    const double usage = app_cores_ + gc_cores_ + jit_cores_;
    const auto over_a_second = [](double cores) { return Nanos(std::llround(cores * 1e9)); };
    machine_.at += std::chrono::seconds(1);
    machine_.cpu.busy += over_a_second(usage + neighbour_cores_);
    machine_.cpu.steal += over_a_second(stolen_cores_);
    report_ = {};
    report_cpu(usage);
    report_gc();
    collector_->collect({.now = machine_.at, .machine = machine_}, {}, report_);
  }

  void report_cpu(double usage) {
    report_.add(kProcessCpuUsage, usage);
    report_.add(kEntitlement, quota_);
    report_.add(kCpuLimit, 8, {"affinity"});
    report_.add(kCpuLimit, quota_, {"quota"});
    report_.add(kCgroupThrottledShare, throttled_share_);
    report_.add(kCgroupThrottledSeconds, throttled_seconds_ += throttled_share_);
    report_.add(kThreadCpuUsage, app_cores_, {"app", "orders"});
    report_.add(kThreadCpuUsage, gc_cores_, {"gc", "GC Thread"});
    report_.add(kThreadCpuUsage, jit_cores_, {"jit", "C2 CompilerThre"});
    report_.add(kThreadDutyCycle, std::min(1.0, jit_cores_), {"jit", "C2 CompilerThre", "max"});
    report_.add(kThreadDutyCycle, busiest_duty_, {"app", "orders", "max"});
    report_.add(kThreadsWaitingForCpu, waiting_);
  }

  void report_gc() {
    for (int pause = 0; pause < pauses_per_second_; ++pause) pauses_.observe(pause_seconds_);
    report_.add(kGcCollectionSeconds, pauses_.sum, {"young"});
    report_.add(kThreads, workers_, {"gc", "GC Thread"});
    report_.add(kHeapMax, 1024 * kMebibyte);
    if (!has_log_) return;
    report_.add(kGcPauseSeconds, pauses_, {"young"});
    report_.add(kGcPauseCpu, pause_cpu_total_ += pauses_per_second_ * pause_cpu_seconds_, {"user"});
    report_.add(kGcHeapLive, live_mebibytes_ * kMebibyte);
    report_.add(kCopyScanWorkers, workers_, {"g1"});
    report_.add(kCopyScanRunning, running_, {"g1"});
    report_.add(kHeapExhaustion, exhaustion_seconds_);
    if (exhaustion_seconds_) report_.add(kHeapGrowth, kMebibyte / 60);
  }

  std::unique_ptr<Collector> collector_ = findings_plugin().make();
  MachineReading machine_{.cpu = {.online_cpus = 8}};
  Histogram pauses_{{}};
  double pause_cpu_total_ = 0;
  double throttled_seconds_ = 0;
  Report report_;
};

TEST_F(Findings, AHealthyJvmHasNone) {
  for (int second = 0; second < 60; ++second) EXPECT_THAT(after(1), IsEmpty());
}

TEST_F(Findings, UnknownInputsGiveNone) {
  const auto collector = findings_plugin().make();
  for (int second = 0; second < 10; ++second) {
    Report report;
    EXPECT_EQ(collector->collect({.now = std::chrono::seconds(second)}, {}, report).reason, Reason::kNone);
    EXPECT_THAT(report.findings, IsEmpty());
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

TEST_F(Findings, LongPausesInACrowdedHeap) {
  pauses_per_second_ = 10;
  live_mebibytes_ = 900;
  EXPECT_THAT(after(5), ElementsAre("gc_overhead"));
  EXPECT_THAT(evidence(), HasSubstr("Pauses took 30% of the time. 900 of the heap's 1024 MiB"));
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

TEST_F(Findings, WorkersStarveOnlyInPausesThatMatter) {
  running_ = 0.3;
  pause_seconds_ = 0.002;
  pauses_per_second_ = 10;
  EXPECT_THAT(after(20), IsEmpty());
  pause_seconds_ = 0.05;
  pauses_per_second_ = 1;
  EXPECT_THAT(after(20), ElementsAre("gc_workers_starving"));
  EXPECT_THAT(evidence(), HasSubstr("4 GC workers had work for 30%"));
  EXPECT_THAT(remedy(), HasSubstr("linked list"));
  neighbour_cores_ = 5.5;
  after(20);
  EXPECT_THAT(evidence(), HasSubstr("too few free cores"));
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
  EXPECT_THAT(evidence(),
              HasSubstr("60.0 MiB an hour. At that rate the heap of 1024 MiB is full in about 12 hours"));
}

}  // namespace
}  // namespace jvmpulse
