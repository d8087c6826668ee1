#include <fmt/core.h>

#include "collectors/cpu/machine_cpu_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "exporter/sampling/collector_table.h"
#include "tests/exporter/sampling/sampled_machine.h"
#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class CpuTest : public SampledMachine {
 protected:
  // A second passes, after which the kernel's counters, in hundredths of a second, are these.
  void tick_to(int busy, int iowait, long steal, const std::vector<int>& cpus) {
    machine.advance(1s);
    std::string stat = fmt::format("cpu  {} 0 0 1000 {} 0 0 {} 0 0\n", busy, iowait, steal);
    for (const int cpu : cpus) stat += fmt::format("cpu{} 0\n", cpu);
    machine.tree.write("proc/stat", stat);
    sample();
  }
};

TEST_F(CpuTest, ALateTickCountsItsRealLength) {
  start_shop();
  tick();
  machine.run(100, 100, 1s);
  tick(4s);
  EXPECT_THAT(value(kProcessCpuUsage), is_about(0.25));
  EXPECT_THAT(value(kProcessCpuPeak), is_about(0.25));
  EXPECT_THAT(value(kProcessCpuLoad), is_about(0.0625));
  EXPECT_THAT(value(kMachineCpuUtilization), is_about(0.0625));
}

TEST(CpuCollector, IgnoresAWallClockThatJumps) {
  LoneCollector collector("process_cpu");
  Report report;
  for (const auto& [at, wall_time] : {std::pair<Nanos, Nanos>(1s, 500h), {2s, 1h}, {3s, 900h}}) {
    report = {};
    const Facts facts{.now = at, .wall_time = wall_time, .process = ProcessReading{.at = at, .cpu = at / 2}};
    collector.collect(facts, {}, report);
  }
  EXPECT_THAT(value_in(report, kProcessCpuUsage), is_about(0.5));
}

TEST_F(CpuTest, AGaugeCoversFifteenSecondsAndAPeakAMinute) {
  start_shop();
  tick();
  machine.run(100, 100, 900ms);
  for (int count = 0; count < 15; ++count) tick();
  EXPECT_THAT(value(kProcessCpuUsage), is_about(0.06));
  tick();
  EXPECT_EQ(value(kProcessCpuUsage), 0);
  for (int count = 16; count < 60; ++count) tick();
  EXPECT_THAT(value(kProcessCpuPeak), is_about(0.9));
  EXPECT_THAT(value(kProcessCpuWindowUsage, {"1m"}), is_about(0.015));
  EXPECT_THAT(value(kProcessCpuForecast, {"1m", "expected"}), is_about(0.015));
  EXPECT_EQ(value(kProcessCpuForecast, {"5m", "expected"}), std::nullopt);
  tick();
  EXPECT_EQ(value(kProcessCpuPeak), 0);
}

TEST_F(CpuTest, ErraticKernelCountersNeitherFallNorPoisonForecasts) {
  const std::vector<int> all{0, 1, 8, 9};
  tick_to(0, 5000, 0, all);
  EXPECT_EQ(value(kMachineCpus), 4);
  const std::vector<std::tuple<int, long, std::vector<int>>> ticks{{4000, 0, all},
                                                                   {4300, 9'000'000'000, all},
                                                                   {4600, 10, all},
                                                                   {100, 20, {0, 1, 9}},
                                                                   {300, 20, {0, 1, 9}}};
  int busy = 0;
  for (const auto& [iowait, steal, cpus] : ticks) {
    const Report before = snapshot->machine.report;
    tick_to(busy += 100, iowait, steal, cpus);
    for (const char* mode : {"busy", "idle", "steal"}) {
      EXPECT_GE(value(kMachineCpuSeconds, {mode}), value_in(before, kMachineCpuSeconds, {mode})) << mode;
    }
    for (const Metric* ratio : {&kMachineCpuUtilization, &kMachineCpuLoad, &kMachineCpuSteal}) {
      EXPECT_THAT(value(*ratio), testing::Optional(testing::AllOf(testing::Ge(0), testing::Le(1))))
          << ratio->name;
    }
  }
  EXPECT_EQ(value(kMachineCpus), 3);
  EXPECT_THAT(value(kMachineCpuSeconds, {"steal"}), is_about(0.1));
  EXPECT_THAT(value(kMachineCpuForecast, {"5s", "expected"}), is_about(1));
}

TEST_F(CpuTest, FirstSampleActsAlikeOnMachineAndProcessLoad) {
  struct Case {
    std::string mode;
    std::optional<double> warming_up;
    std::optional<double> failed;
  };
  std::string all_off;
  for (const Plugin& plugin : all_collectors())
    all_off += "collector." + std::string(plugin.name) + ": off\n";
  start_shop();
  for (const Case& expected : {Case{"omit", {}, {}}, Case{"zero", 0, -1}, Case{"minus-one", -1, -1}}) {
    SCOPED_TRACE(expected.mode);
    configure(all_off);
    sample();
    configure("first-sample: " + expected.mode);
    machine.run(100, 100, 0s);
    tick();
    EXPECT_EQ(reason("machine_cpu"), "first_sample");
    EXPECT_EQ(reason("process_cpu"), "first_sample");
    EXPECT_EQ(value(kMachineCpuLoad), expected.warming_up);
    EXPECT_EQ(value(kProcessCpuLoad), expected.warming_up);
    EXPECT_EQ(value(kProcessCpuUsage), std::nullopt);

    machine.tree.write("proc/stat", "nonsense");
    machine.tree.write("proc/100/stat", "nonsense");
    sample();
    EXPECT_EQ(reason("machine_cpu"), "malformed");
    EXPECT_EQ(reason("process_cpu"), "malformed");
    EXPECT_EQ(value(kMachineCpuLoad), expected.failed);
    EXPECT_EQ(value(kProcessCpuLoad), expected.failed);
  }
}

}  // namespace
}  // namespace jvmpulse
