#include "exporter/sampling/rest.h"

#include "collectors/cpu/process_cpu_collector.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class RestingJvm : public SampledMachine {
 protected:
  static constexpr int kPid = 100;

  RestingJvm() {
    start_shop();
    machine.publish_counters(kPid, counters_);
    configure("");
    set_pace(rest_after);
    reads_in(66);
    for (int beat = 0; beat < 10; ++beat) {
      if (is_read_after(kUsualWork) && figures().requests.empty()) break;
    }
  }

  bool is_read_after(Nanos work) {
    machine.run(kPid, kPid, work);
    tick();
    return shop().sampled_at == machine.clock()();
  }
  int reads_in(int beats) {
    int reads = 0;
    for (int beat = 0; beat < beats; ++beat) reads += is_read_after(kUsualWork) ? 1 : 0;
    return reads;
  }
  void collect(int collector, Nanos duration) {
    const std::string prefix = "sun.gc.collector." + std::to_string(collector) + ".";
    const std::int64_t entry = counters_.number("sun.gc.collector.0.lastExitTime") + 1'000'000'000;
    counters_.add(prefix + "invocations", 1).add(prefix + "time", duration.count());
    counters_.add("sun.rt.safepoints", 1).add("sun.rt.safepointTime", duration.count());
    counters_.set(prefix + "lastEntryTime", entry).set(prefix + "lastExitTime", entry + duration.count());
    machine.publish_counters(kPid, counters_);
  }

  const TargetSnapshot& shop() const { return snapshot->targets.at(0); }
  const Figures& figures() const { return shop().collected.figures; }

  static constexpr Nanos kUsualWork = 50ms;

 private:
  FakeCounters counters_{"jdk17-g1"};
};

TEST_F(RestingJvm, IsReadOnOneBeatInFiveAndNoSnapshotIsMadeOnTheOthers) {
  const auto before = snapshot;
  EXPECT_EQ(reads_in(4), 0);
  EXPECT_EQ(snapshot, before);
  EXPECT_EQ(reads_in(1), 1);
  for (int rest = 0; rest < 20; ++rest) {
    const int beats = figures().requests.empty() ? 4 : 0;  // an answer is fetched at once
    EXPECT_EQ(reads_in(beats), 0);
    EXPECT_EQ(reads_in(1), 1);
  }
  EXPECT_NEAR(figures().cpu->usage_cores, 0.05, 1e-6);
}

TEST_F(RestingJvm, ABurstOfOneSecondIsReadAtOnceAndShowsWholeInThePeakAndInSizing) {
  reads_in(3);
  EXPECT_TRUE(is_read_after(1s));
  EXPECT_THAT(value(kProcessCpuPeak), is_about(1));
  EXPECT_NEAR(figures().cpu_demand->cores, 1, 0.1) << "one thread cannot use more than a core";
  EXPECT_TRUE(is_read_after(kUsualWork));
  EXPECT_EQ(reads_in(4), 0);
}

TEST_F(RestingJvm, ARiseThatIsTooSmallToEndTheRestShowsInThePeakToo) {
  EXPECT_FALSE(is_read_after(150ms));
  reads_in(4);
  EXPECT_THAT(value(kProcessCpuPeak), is_about(0.15));
}

TEST_F(RestingJvm, EachPauseOfARestIsKnownSingly) {
  for (int beat = 1; beat <= 5; ++beat) {
    collect(0, beat * 1ms);
    EXPECT_EQ(is_read_after(kUsualWork), beat == 5);
  }
  std::vector<long> milliseconds;
  for (const auto& reported : figures().gc_forecasts.pauses)
    milliseconds.push_back(std::lround(reported.duration.count() * 1000));
  EXPECT_THAT(milliseconds, testing::ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(RestingJvm, AFullCollectionEndsTheRest) {
  collect(1, 20ms);
  EXPECT_TRUE(is_read_after(kUsualWork));
}

TEST_F(RestingJvm, SoDoesAStandstill) { EXPECT_TRUE(is_read_after(0s)); }

TEST_F(RestingJvm, SoDoesANewThread) {
  machine.spawn(kPid, kPid + 5, "worker-1");
  EXPECT_TRUE(is_read_after(kUsualWork));
}

TEST_F(RestingJvm, ANewThreadsDutyLeavesOutTheRestBeforeIt) {
  reads_in(3);
  machine.spawn(kPid, kPid + 5, "worker-1");
  for (int beat = 0; beat < 3; ++beat) {
    machine.run(kPid, kPid + 5, 1s);
    tick();
  }
  EXPECT_NEAR(figures().threads->busiest.at(0).duty, 1, 1e-6);
}

TEST_F(RestingJvm, AClientEndsTheRest) {
  EXPECT_FALSE(is_read_after(kUsualWork));
  end_rests();
  EXPECT_TRUE(is_read_after(kUsualWork));
}

TEST_F(RestingJvm, ItsEndAndANewJvmAreSeenOnTheNextBeat) {
  machine.start(200, {"java", "com.acme.Batch"});
  tick();
  EXPECT_EQ(targets().size(), 2);
  reads_in(61);
  machine.end(kPid);
  tick();
  EXPECT_EQ(snapshot->ended.size(), 1);
}

TEST(RestAfter, NothingRestsWhileItIsInDoubtOrHasAFindingThatMatters) {
  const auto rest_of = [](Figures figures) {
    return rest_after({.collected = {.figures = std::move(figures)}});
  };
  EXPECT_EQ(rest_of({.findings = {{.severity = Severity::kInfo}}}), kLongestRest);
  EXPECT_EQ(rest_of({.findings = {{.severity = Severity::kWarning}}}), 0s);
  EXPECT_EQ(rest_of({.checks = {{.problem = Problem{.reason = Reason::kFirstSample}}}}), 0s);
  EXPECT_EQ(rest_of({.requests = {&Facts::stacks}}), 0s);
  EXPECT_EQ(rest_of({.is_in_doubt = true}), 0s);
}

TEST_F(RestingJvm, AGivenIntervalTurnsRestsOff) {
  EXPECT_TRUE(config_of("").lets_targets_rest);
  EXPECT_FALSE(config_of("sample.interval: 1s").lets_targets_rest);
}

}  // namespace
}  // namespace jvmpulse
