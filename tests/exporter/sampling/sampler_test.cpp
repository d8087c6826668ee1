
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/threads/threads_collector.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using SamplerTest = SampledMachine;

TEST_F(SamplerTest, ACollectorThatIsSwitchedOffAndOnStartsAfresh) {
  start_shop();
  tick();
  configure("collector.threads: off");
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

TEST(CollectorSet, WhatOneCollectorThrowsLeavesNoSampleAndSparesTheNext) {
  struct Throwing : Collector {
    State collect(const Facts& /*facts*/, const Settings& /*settings*/, Report& report) override {
      report.add(kThreads, 1);
      throw std::out_of_range("a bug");
    }
  };
  CollectorSet collectors;
  collectors.select({{.name = "throwing", .make = make_collector<Throwing>}, process_cpu_plugin()});
  const Report report = collectors.collect({.process = ProcessReading{.resident_bytes = 7}}, {}).report;
  EXPECT_EQ(report.value(kCollectorState, {"throwing", "failed", "internal_error"}), 1);
  EXPECT_EQ(report.value(kThreads), std::nullopt);
  EXPECT_EQ(report.value(kProcessResidentMemory), 7);
}

}  // namespace
}  // namespace jvmpulse
