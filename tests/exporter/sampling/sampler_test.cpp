
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/info/target_info_collector.h"
#include "collectors/threads/threads_collector.h"
#include "tests/exporter/sampling/sampled_machine.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using SamplerTest = SampledMachine;

TEST_F(SamplerTest, ACollectorThatIsSwitchedOffAndOnStartsAfresh) {
  start_shop();
  tick();
  configure("collector: {threads: off, findings: off}");
  tick();
  EXPECT_EQ(reason("threads"), "not running");
  EXPECT_EQ(value(kThreads), std::nullopt);
  configure("");
  tick();
  EXPECT_EQ(value(kThreads, {"vm", "VM Thread"}), 1);
}

TEST_F(SamplerTest, TwoReloadsBetweenTicksLoseNoThread) {
  start_shop();
  tick();
  configure("collector.threads: off");
  configure("");
  tick();
  EXPECT_EQ(value(kThreads, {"vm", "VM Thread"}), 1);
}

TEST_F(SamplerTest, ThreadsRecoverFromAReadThatFailedDuringASweep) {
  start_shop();
  tick();
  machine.spawn(100, 110, "late");
  machine.run(100, 110, std::chrono::milliseconds(500));
  machine.tree.write("proc/100/task/110/schedstat", "nonsense");
  tick();
  EXPECT_EQ(reason("threads"), "malformed");
  machine.run(100, 110, std::chrono::milliseconds(250));
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "late"}), 0.75);
}

TEST_F(SamplerTest, OneBadSourceLeavesTheOthersAndIsTriedAgain) {
  start_shop();
  machine.tree.write("sys/fs/cgroup/cpu.max", "plenty\n");
  tick();
  tick();
  EXPECT_EQ(reason("entitlement"), "malformed");
  EXPECT_EQ(reason("threads"), "none");
  EXPECT_EQ(value(kProcessCpuUsage), 0);
  machine.tree.write("sys/fs/cgroup/cpu.max", "max 100000\n");
  tick();
  EXPECT_EQ(reason("entitlement"), "none");
}

TEST_F(SamplerTest, ALogWithoutAProcessIsDescribedByItsNewestJvm) {
  machine.tree.write(
      "gc.log",
      "[0.005s][info][gc] Using G1\n[0.006s][info][gc,init] Version: 17.0.9 (release)\n"
      "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 8.000ms\n");
  configure("gc-log: " + machine.tree.path("gc.log"));
  tick();
  EXPECT_EQ(value(kTargetInfo, {"", "hotspot", "17.0.9", "g1"}), 1);
  machine.tree.append(
      "gc.log", "[0.005s][info][gc] Using Parallel\n[0.006s][info][gc,init] Version: 21.0.1 (release)\n");
  tick();
  EXPECT_EQ(value(kTargetInfo, {"", "hotspot", "21.0.1", "parallel"}), 1);
}

TEST(CollectorSet, WhatOneCollectorThrowsLeavesNoSampleAndSparesTheNext) {
  struct Throwing : Collector {
    State collect(const Facts& /*facts*/, const Settings& /*settings*/, Figures& /*figures*/,
                  Report& report) override {
      report.add(kThreads, 1);
      throw std::out_of_range("a bug");
    }
  };
  CollectorSet collectors;
  collectors.select({{{.name = "throwing", .make = make_collector<Throwing>}}, {process_cpu_plugin()}});
  const Report report = collectors.collect({.process = ProcessReading{.resident_bytes = 7}}, {}).report;
  EXPECT_EQ(value_in(report, kCollectorState, {"throwing", "failed", "internal_error"}), 1);
  EXPECT_EQ(value_in(report, kThreads), std::nullopt);
  EXPECT_EQ(value_in(report, kProcessResidentMemory), 7);
}

}  // namespace
}  // namespace jvmpulse
