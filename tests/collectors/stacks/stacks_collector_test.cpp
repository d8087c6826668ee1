#include "collectors/stacks/stacks_collector.h"

#include "collectors/threads/executors_collector.h"
#include "tests/support/made_up_stacks.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class StacksCollectorTest : public JvmWithStacks {
 protected:
  StacksCollectorTest() : JvmWithStacks({"stacks", "executors"}) { dump.cost = 5ms; }

  int dumps_in(int seconds) {
    const int before = dumps;
    run(seconds);
    return dumps - before;
  }

  const JavaStack jetty = stack_of({"org.eclipse.jetty.util.thread.QueuedThreadPool$Runner.run:1"});
  const JavaStack fork_join = stack_of({"java.util.concurrent.ForkJoinWorkerThread.run:1"});
  const JavaStack idle = parked_in({"java.util.concurrent.ThreadPoolExecutor.getTask:1"});
};

TEST_F(StacksCollectorTest, CountsEachPoolsActivitiesAndKeepsThoseThatItHasHad) {
  start(3, "db", idle);
  start(1, "db", Problem{Reason::kThreadRuns});
  run(2);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "idle"}), 3);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "running"}), 1);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "lock"}), std::nullopt);
  EXPECT_EQ(value(kVirtualThreadCarriers), std::nullopt);

  dump.threads.back().stack = idle;
  dump.virtual_threads = std::optional(VirtualThreads{.by_state = {2, 0, 99.6}, .carriers = 4, .queued = 2});
  cpu[1] = 100ms;
  run(20);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "running"}), 0);
  EXPECT_EQ(value(kVirtualThreads, {"parked"}), 100);
  EXPECT_EQ(value(kVirtualThreadQueuedTasks), 2);
}

TEST_F(StacksCollectorTest, HasNoMorePoolsThanTheOtherSeriesAndNoRequestsInThem) {
  for (char first = 'a'; first <= 'j'; ++first) {
    for (char second = 'a'; second <= 'j'; ++second) start(1, std::string("pool") + first + second, idle);
  }
  dump.threads.front().name = "GET /reset?token=hunter2";
  run(5);
  EXPECT_LE(samples_in(collected.report, kThreadActivities).size(), Settings().max_pools + 1);
  EXPECT_EQ(collected.report.label_text.find("hunter2"), std::string::npos);
  EXPECT_EQ(value(kThreadActivities, {"app", "poolaa", "idle"}), 1);
}

TEST_F(StacksCollectorTest, DumpsAsOftenAsTheThreadsRunAndTheCostAllows) {
  start(8, "db", idle);
  EXPECT_EQ(dumps_in(600), 1);
  cpu[1] = 1ms;
  EXPECT_NEAR(dumps_in(600), 3, 1);
  cpu[1] = 500ms;
  EXPECT_NEAR(dumps_in(600), 12, 2);
  connections = std::make_shared<const ConnectionScan>(ConnectionScan{.waiting = {{}}});
  EXPECT_NEAR(dumps_in(600), 38, 2);
  dump.cost = 100ms;
  EXPECT_NEAR(dumps_in(600), 10, 1);
}

TEST_F(StacksCollectorTest, DumpsSoonWhenSteadyWorkFalters) {
  start(8, "db", idle);
  cpu[1] = 500ms;
  run(300);
  for (const int before = dumps; dumps == before;) run(1);
  cpu[1] = 200ms;
  EXPECT_GE(dumps_in(17), 1);
}

TEST_F(StacksCollectorTest, DumpsSoonWhenAPoolAppearsOrTheWorkStops) {
  start(1, "main", idle);
  run(30);
  start(1, "db", idle);
  EXPECT_EQ(dumps_in(5), 1);
  cpu[1] = 500ms;
  for (const int before = dumps; dumps == before;) run(1);
  cpu.clear();
  EXPECT_EQ(dumps_in(600), 1);
}

TEST_F(StacksCollectorTest, DumpsSoonWhenAnEventLoopStopsBeingRunnable) {
  start(2, "loop", stack_of({"sun.nio.ch.EPoll.wait!", "io.netty.channel.nio.NioEventLoop.run:1"}));
  for (JavaThread& thread : java.changed) thread.state = JavaState::kRunnable;
  EXPECT_EQ(dumps_in(30), 1);
  java.changed.push_back({1, "loop-1", JavaState::kTimedWaiting});
  EXPECT_EQ(dumps_in(5), 1);
}

TEST_F(StacksCollectorTest, DumpsSoonWhenAThreadIsRunnableButUsesNoCpu) {
  start(40, "db", idle);
  run(30);
  java.changed.push_back({1, "db-1", JavaState::kRunnable});
  EXPECT_EQ(dumps_in(5), 1);
  EXPECT_EQ(dumps_in(300), 0);
}

TEST_F(StacksCollectorTest, AFailureThatPassesKeepsTheSeriesAndAnyOtherIsRetriedSeldom) {
  start(1, "db", idle);
  cpu[1] = 500ms;
  run(5);
  dump_fails = Problem{Reason::kObjectsMoving};
  run(20);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "idle"}), 1);
  dump_fails = Problem{Reason::kUnknownVmLayout};
  EXPECT_LE(dumps_in(60), 5);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "idle"}), std::nullopt);
  dump_fails.reset();
  run(20);
  EXPECT_EQ(value(kThreadActivities, {"app", "db", "idle"}), 1);
}

TEST_F(StacksCollectorTest, JettyIsSaturatedWhileRequestsWaitThoughItsSelectorsAreIdle) {
  start(2, "qtp", stack_of({"sun.nio.ch.EPoll.wait!"}, jetty));
  start(8, "qtp", parked_in({"shop.Orders.find:88"}, jetty));
  cpu[1] = 100ms;
  run(20);
  EXPECT_EQ(value(kPoolSaturation, {"app", "qtp"}), std::nullopt);
  connections = std::make_shared<const ConnectionScan>(ConnectionScan{.waiting = {{}}});
  run(30);
  EXPECT_EQ(value(kPoolSaturation, {"app", "qtp"}), 1);
  start(1, "qtp", parked_in({"org.eclipse.jetty.util.thread.QueuedThreadPool$Runner.idleJobPoll:1"}, jetty));
  run(20);
  EXPECT_EQ(value(kPoolSaturation, {"app", "qtp"}), std::nullopt);
}

TEST_F(StacksCollectorTest, AForkJoinPoolIsSaturatedByWorkersThatWaitButNotByThoseThatCompute) {
  start(4, "starved", parked_in({"shop.Prices.fetch:5"}, fork_join));
  start(3, "busy", Problem{Reason::kThreadRuns});
  start(1, "busy",
        parked_in({"java.util.concurrent.ForkJoinTask.awaitDone:1", "shop.Sum.compute:9"}, fork_join));
  start(1, "young", parked_in({"shop.Prices.fetch:5"}, fork_join));
  run(20);
  EXPECT_EQ(value(kPoolSaturation, {"app", "starved"}), 1);
  EXPECT_EQ(samples_in(collected.report, kPoolSaturation).size(), 1);
}

}  // namespace
}  // namespace jvmpulse
