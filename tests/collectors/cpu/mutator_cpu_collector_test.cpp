#include "collectors/cpu/mutator_cpu_collector.h"

#include <gtest/gtest.h>

#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

// A process that uses half a core between pauses and two within them, beside others that use one.
class MutatorCpuCollectorTest : public testing::Test {
 protected:
  State tick(std::optional<Seconds> paused, bool logs_cpu = true, std::uint64_t bytes_behind = 0) {
    GcLogBatch batch;
    batch.bytes_behind = bytes_behind;
    if (paused) {
      batch.pauses.emplace_back().duration = *paused;
      if (logs_cpu) batch.pauses.back().user_cpu = 2 * *paused;
    }
    const Seconds pause = paused.value_or(Seconds());
    const auto cpu = std::chrono::round<Nanos>(2 * pause + 0.5 * (Seconds(1) - pause));
    process_.at += std::chrono::seconds(1);
    process_.cpu += cpu;
    machine_.cpu.busy += cpu + std::chrono::seconds(1);
    machine_.cpu.online_cpus = 4;
    Facts facts;
    facts.machine = machine_;
    facts.process = process_;
    facts.gc_log = batch;
    report = {};
    return collector_.collect(facts, {}, report);
  }

  Report report;

 private:
  LoneCollector collector_{"mutator_cpu"};
  MachineReading machine_;
  ProcessReading process_;
};

TEST_F(MutatorCpuCollectorTest, TakesThePausesOutOfTheTicks) {
  EXPECT_EQ(tick(Seconds(0.9)).reason, Reason::kAwaitingPauses);
  tick(std::nullopt);
  EXPECT_EQ(tick(Seconds(0.4)).reason, Reason::kNone);
  EXPECT_NEAR(*value_in(report, kMutatorCpuCores), 0.5, 1e-6);
  EXPECT_NEAR(*value_in(report, kMutatorProcessRatio), 0.125, 1e-6);
  EXPECT_NEAR(*value_in(report, kMutatorMachineRatio), 0.375, 1e-6);
}

TEST_F(MutatorCpuCollectorTest, IgnoresPausesThatAreReadLate) {
  tick(Seconds(0.1));
  tick(Seconds(0.1), true, 4096);
  EXPECT_EQ(tick(Seconds(0.1)).reason, Reason::kAwaitingPauses);
}

TEST_F(MutatorCpuCollectorTest, NeedsThePausesCpuTimeUnlessTheyAreNegligible) {
  tick(Seconds(0.1), false);
  EXPECT_EQ(tick(Seconds(0.1), false).reason, Reason::kGcLogLacksCpuTimes);
  EXPECT_TRUE(report.samples.empty());
  tick(Seconds(0.0001), false);
  EXPECT_NEAR(*value_in(report, kMutatorCpuCores), 0.5, 1e-3);
}

}  // namespace
}  // namespace jvmpulse
