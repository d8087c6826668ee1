#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/threads/threads_collector.h"
#include "tests/exporter/sampling/sampled_machine.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class ThreadsTest : public SampledMachine {
 protected:
  double sum_of_pools() const {
    double sum = 0;
    for (const Sample* pool : samples_in(report_with(kThreadCpuSeconds), kThreadCpuSeconds))
      sum += pool->value;
    return sum;
  }

  // A name that no folding of numbers makes equal to another.
  static std::string lettered(int number) {
    std::string name = "j";
    for (; number > 0; number /= 26) name += static_cast<char>('a' + number % 26);
    return name;
  }
};

TEST_F(ThreadsTest, APoolHasItsCpuItsWaitAndItsMeanAndBusiestDuty) {
  start_shop();
  machine.spawn(100, 110, "db-pool-1");
  machine.spawn(100, 111, "db-pool-2");
  machine.spawn(100, 112, "GC Thread#0");
  tick();
  for (int count = 0; count < 5; ++count) {
    machine.run(100, 110, 600ms, 100ms);
    machine.run(100, 111, 200ms);
    machine.run(100, 112, 50ms);
    tick();
  }
  EXPECT_EQ(value(kThreads, {"app", "db-pool"}), 2);
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "db-pool"}), 4);
  EXPECT_EQ(value(kThreadRunqueueSeconds, {"app", "db-pool"}), 0.5);
  EXPECT_THAT(value(kThreadDutyCycle, {"app", "db-pool", "mean"}), is_about(0.4));
  EXPECT_THAT(value(kThreadDutyCycle, {"app", "db-pool", "max"}), is_about(0.6));
  EXPECT_THAT(value(kThreadCpuForecast, {"app", "db-pool", "5s", "expected"}), is_about(0.8));
  EXPECT_THAT(value(kRoleCpuForecast, {"gc", "5s", "expected"}), is_about(0.05));
}

TEST_F(ThreadsTest, NewPoolsAddUpToTheProcess) {
  start_shop();
  for (int count = 0; count < 17; ++count) tick();
  int tid = 110;
  for (const char* name : {"import", "index", "export"}) {
    machine.spawn(100, ++tid, name);
    for (const auto spin : {1000ms, 1000ms, 500ms}) {
      machine.run(100, tid, spin);
      tick();
    }
  }
  double cores = 0;
  for (const Sample* pool : samples_in(report_with(kThreadCpuUsage), kThreadCpuUsage)) cores += pool->value;
  EXPECT_NEAR(cores, 7.5 / 15, 1e-9);
  EXPECT_THAT(value(kThreadCpuUsage, {"app", "export"}), is_about(2.5 / 15));
  EXPECT_THAT(value(kThreadDutyCycle, {"app", "export", "mean"}), is_about(2.5 / 3));
}

TEST_F(ThreadsTest, WithoutSchedstatItUsesStatAndHasNoRunQueueTime) {
  machine.has_schedstat = false;
  start_shop();
  tick();
  machine.run(100, 101, 300ms, 100ms);
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"vm", "VM Thread"}), 0.3);
  EXPECT_EQ(value(kThreadRunqueueSeconds), std::nullopt);
}

TEST_F(ThreadsTest, NamesThatCleanToOneLabelMakeOneSeries) {
  start_shop();
  machine.spawn(100, 110, "Überprüfungsö");  // the kernel cuts it inside the last letter
  machine.spawn(100, 111, "Überprüfungs");
  machine.spawn(100, 112, "a) R (\"b\"\n");
  machine.spawn(100, 113, "a) R (\"b\"\t");
  tick();
  EXPECT_EQ(value(kThreads, {"app", "Überprüfungs"}), 2);
  EXPECT_EQ(value(kThreads, {"app", "a"}), 2);
}

TEST_F(ThreadsTest, PoolsAddUpToTheProcessThroughBirthsRenamesAndEnds) {
  start_shop();
  machine.spawn(100, 110, "Thread-1");
  tick();
  machine.run(100, 110, 100ms);
  tick();
  machine.spawn(100, 110, "cleaner");
  machine.run(100, 110, 200ms);
  machine.spawn(100, 120, "unseen");
  machine.run(100, 120, 300ms);
  machine.end_thread(100, 120);
  tick();
  machine.run(100, 110, 50ms);
  machine.end_thread(100, 110);
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "Thread"}), 0.1);
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "cleaner"}), 0.2);
  EXPECT_EQ(value(kThreads, {"app", "cleaner"}), 0);
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "unattributed"}), 0.35);
  EXPECT_THAT(value(kProcessCpuSeconds, {"user"}), is_about(sum_of_pools()));
}

TEST_F(ThreadsTest, AReusedTidGetsANewBaseline) {
  start_shop();
  machine.spawn(100, 110, "old");
  machine.run(100, 110, 400ms);
  tick();
  machine.end_thread(100, 110);
  machine.spawn(100, 110, "new");
  machine.run(100, 110, 500ms);
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "old"}), 0.4);
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "new"}), 0.5);
}

TEST_F(ThreadsTest, EverNewNamesStayBoundedAndABusyNewcomerStillGetsAPool) {
  start_shop();
  constexpr int kPerTick = 100;
  for (int round = 0; round < 20; ++round) {
    for (int tid = 1000 + round * kPerTick; tid < 1000 + (round + 1) * kPerTick; ++tid) {
      if (round > 0) machine.end_thread(100, tid - kPerTick);
      machine.spawn(100, tid, lettered(tid));
      machine.run(100, tid, 1ms);
    }
    tick();
    ASSERT_LE(samples_in(report_with(kThreads), kThreadCpuSeconds).size(), 64 + 1);
  }
  EXPECT_GT(value(kThreadCpuSeconds, {"app", "other"}), 1);

  machine.spawn(100, 110, "newcomer");
  machine.run(100, 110, 700ms);
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "newcomer"}), 0.7);
  EXPECT_THAT(value(kProcessCpuSeconds, {"user"}), is_about(sum_of_pools()));
}

TEST_F(ThreadsTest, APoolThatLosesItsPlaceAndReturnsIsCountedOnce) {
  start_shop();
  machine.spawn(100, 110, "small");
  machine.run(100, 110, 500ms);
  tick();
  for (int round = 0; round < 3; ++round) {
    configure("threads.max-pools: 2");
    tick();
    configure("");
    tick();
    tick();
    EXPECT_EQ(value(kThreadCpuSeconds, {"app", "small"}), 0.5);
    EXPECT_THAT(value(kProcessCpuSeconds, {"user"}), is_about(sum_of_pools()));
  }
}

TEST_F(ThreadsTest, APoolWithNoThreadsLeftGivesWayToAnIdleOneThatHasSome) {
  configure("threads.max-pools: 8");
  start_shop();
  for (int tid = 110; tid < 120; ++tid) machine.spawn(100, tid, lettered(tid));
  tick();
  for (int tid = 110; tid < 120; ++tid) machine.end_thread(100, tid);
  for (int tid = 120; tid < 124; ++tid) machine.spawn(100, tid, "exec-" + std::to_string(tid));
  for (int count = 0; count < 5; ++count) tick();
  EXPECT_EQ(value(kThreads, {"app", "exec"}), 4);
}

TEST_F(ThreadsTest, AThreadThatTakesARequestsNameStaysInItsPool) {
  start_shop();
  machine.spawn(100, 110, "exec-1");
  tick();
  for (const char* name : {"alice", "Handling GET /r", "exec-1 bob"}) {
    machine.spawn(100, 110, name);
    machine.run(100, 110, 100ms);
    tick();
  }
  EXPECT_THAT(value(kThreadCpuSeconds, {"app", "exec"}), is_about(0.3));
}

TEST_F(ThreadsTest, ALivingPoolKeepsItsTotalHoweverManyOthersComeAndGo) {
  start_shop();
  machine.spawn(100, 110, "steady");
  machine.run(100, 110, 500ms);
  tick();
  constexpr int kPerRound = 50;
  for (int first = 1000; first < 1000 + 10 * kPerRound; first += kPerRound) {
    for (int tid = first; tid < first + kPerRound; ++tid) {
      machine.spawn(100, tid, lettered(tid));
      machine.run(100, tid, 1ms);
    }
    // The newcomers take every place, so the idle pool cannot return meanwhile.
    configure("threads.max-pools: 40");
    tick();
    tick();
    for (int tid = first; tid < first + kPerRound; ++tid) machine.end_thread(100, tid);
    configure("threads.max-pools: 2");
    tick();
  }
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "steady"}), std::nullopt);
  configure("");
  tick();
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "steady"}), 0.5);
}

TEST_F(ThreadsTest, AUsersRuleRegroupsThreadsOnReload) {
  start_shop();
  machine.spawn(100, 110, "kafka-fetch-a");
  machine.spawn(100, 111, "kafka-fetch-b");
  tick();
  configure(R"(threads.rules: [{match: '^kafka-(\w+)', pool: 'mq-\1', role: vm}])");
  tick();
  EXPECT_EQ(value(kThreads, {"vm", "mq-fetch"}), 2);
}

}  // namespace
}  // namespace jvmpulse
