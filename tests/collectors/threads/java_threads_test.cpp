#include <gmock/gmock.h>

#include "collectors/limits/hotspot_memory_collector.h"
#include "collectors/threads/executors_collector.h"
#include "collectors/threads/java_threads_collector.h"
#include "collectors/threads/threads_collector.h"
#include "tests/support/lone_collector.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class VmCollectorsTest : public testing::Test {
 protected:
  VmCollectorsTest() {
    set.select(plan_plugins(all_plugins(), [](const Plugin& plugin) {
      return plugin.name == "threads" || plugin.name == "java_threads" || plugin.name == "executors" ||
             plugin.name == "vm";
    }));
    java.executors = std::vector<Executor>();
  }

  void start(const JavaThread& thread, const std::string& kernel_name = "elasticsearch[n") {
    activity.changes.push_back({.kind = ThreadChange::Kind::kFound, .tid = thread.tid, .name = kernel_name});
    java.changed.push_back(thread);
  }
  void tick(int count = 1) {
    for (; count > 0; --count) {
      activity.at += 1s;
      Facts facts{.now = activity.at, .threads = activity};
      vm.threads = java;
      facts.hotspot = is_on ? Result(vm) : Problem{.reason = Reason::kMemoryNotRead};
      collected = set.collect(facts, Settings{});
      activity.changes.clear();
      java.changed.clear();
      java.ended.clear();
    }
  }
  std::optional<double> value(const Metric& metric, LabelValues labels = {}) const {
    return value_in(collected.report, metric, labels);
  }
  std::optional<Diagnosis> saturation_after_ten_seconds(const Executor& executor) {
    java.executors = std::vector{executor};
    tick(11);
    return diagnosis_of("pool_saturated", collected.figures);
  }

  CollectorSet set;
  ThreadActivity activity;
  JavaThreads java;
  HotSpotReading vm;
  bool is_on = true;
  Collected collected;
};

TEST_F(VmCollectorsTest, PoolsTakeWholeNamesAndCountStatesWaitsAndAllocation) {
  start({1, "elasticsearch[n]-search-1", JavaState::kBlocked, true, 100});
  start({2, "elasticsearch[n]-search-2", JavaState::kRunnable, false, 50});
  start({3, "elasticsearch[n]-write-1", JavaState::kWaiting});
  tick(4);
  const std::string search = "elasticsearch[n]-search";
  EXPECT_EQ(value(kThreads, {"app", search}), 2);
  EXPECT_EQ(value(kThreadStates, {"app", search, "blocked"}), 1);
  EXPECT_EQ(value(kThreadStates, {"app", search, "waiting"}), 0);
  EXPECT_EQ(value(kThreadStates, {"app", search, "unknown"}), std::nullopt);
  EXPECT_EQ(value(kThreadBlockedSeconds, {"app", search}), 3);

  java.changed.push_back({1, "elasticsearch[n]-search-1", JavaState::kRunnable, false, 130});
  tick();
  EXPECT_EQ(value(kThreadStates, {"app", search, "blocked"}), 0);
  EXPECT_EQ(value(kThreadAllocatedBytes, {"app", search}), 180);
}

TEST_F(VmCollectorsTest, AThreadWhoseNameIsLateOpensNoPoolUnderItsShortName) {
  for (const int tid : {1, 2}) {  // in the first reading, and later
    start({.tid = tid});
    tick();
    java.changed.push_back({tid, "elasticsearch[n]-search", JavaState::kRunnable});
    tick();
    EXPECT_EQ(value(kThreads, {"app", "elasticsearch[n]-search"}), tid);
  }
  EXPECT_EQ(value(kThreads, {"app", "elasticsearch[n"}), std::nullopt);
  start({.tid = 3});
  tick(3);
  EXPECT_EQ(value(kThreadStates, {"app", "elasticsearch[n", "unknown"}), 1);
}

TEST_F(VmCollectorsTest, WithMemoryOffAgainItsSeriesGoAndPoolsTakeTheKernelsNames) {
  start({1, "elasticsearch[n]-search", JavaState::kRunnable});
  tick(2);
  is_on = false;
  tick();
  EXPECT_EQ(value(kThreadStates), std::nullopt);
  EXPECT_EQ(value(kDeadlockedThreads), std::nullopt);
  EXPECT_EQ(value(kThreads, {"app", "elasticsearch[n"}), 1);
  for (const PoolFigures& pool : collected.figures.threads->pools) EXPECT_FALSE(pool.java);
}

TEST_F(VmCollectorsTest, UnreadThreadsAreNoAllClear) {
  tick(2);
  EXPECT_EQ(value(kDeadlockedThreads), 0);
  java.unchecked = Problem{.reason = Reason::kObjectsMoving};
  tick();
  EXPECT_EQ(value(kDeadlockedThreads), std::nullopt);
  EXPECT_EQ(value(kCollectorState, {"java_threads", "warming_up", "objects_moving"}), 1);
}

TEST_F(VmCollectorsTest, ADeadlockNamesItsThreadsAndLocks) {
  java.deadlocks = {
      {{{{1, "pay"}, "shop.Cart"}, {{2, "ship"}, "java.util.concurrent.locks.ReentrantLock$Sync"}}}};
  tick();
  EXPECT_EQ(value(kDeadlockedThreads), 2);
  EXPECT_EQ(
      diagnosis_of("deadlock", collected.figures)->evidence,
      R"("pay" waits for the lock of a shop.Cart held by "ship", which waits for a ReentrantLock held by "pay".)");
}

TEST_F(VmCollectorsTest, NoFigureHasWhatARequestWroteIntoAName) {
  start({1, "shop-worker-1", JavaState::kRunnable});
  start({2, "Handling GET /reset?token=hunter from 10.0.0.7", JavaState::kBlocked, true});
  tick(2);
  const ThreadLabel renamed{1, "hunter"};
  const ThreadLabel first_seen{2, "Handling GET /reset?token=hunter from 10.0.0.7"};
  java.changed.push_back({1, renamed.name, JavaState::kBlocked, true});
  java.deadlocks = {
      {{{renamed, "shop.Cart"}, {first_seen, "shop.Cart"}, {{3, "mail hunter@shop.example"}, ""}}}};
  java.most_contended = {"shop.Cart", renamed, 1};
  java.executors = std::vector<Executor>{{renamed, 1, 1, 1, 5}};
  activity.changes.push_back({.tid = 1, .cpu = 500ms});
  tick();
  const auto& links = collected.figures.locks->deadlocks.at(0).links;
  EXPECT_EQ(links.at(0).thread.name, "shop-worker-1");
  EXPECT_EQ(links.at(1).thread.name, "Handling");
  EXPECT_EQ(links.at(2).thread.name, "mail");
  EXPECT_EQ(collected.figures.locks->most_contended->holder->name, "shop-worker-1");
  EXPECT_EQ(collected.figures.threads->busiest.at(0).name, "shop-worker-1");
  EXPECT_EQ(value(kContendedLockWaiters, {"shop.Cart", "shop-worker"}), 1);
  EXPECT_EQ(value(kExecutorQueuedTasks, {"app", "shop-worker"}), 5);
}

TEST_F(VmCollectorsTest, ManyNamesThatDifferInOneWordOpenOnePool) {
  int tid = 0;
  for (const std::string user : {"alice", "bob", "carol", "dave", "erin", "frank"}) {
    start({++tid, "upload-" + user, JavaState::kRunnable});
  }
  tick(2);
  EXPECT_EQ(value(kThreads, {"app", "upload"}), 6);
  EXPECT_EQ(value(kThreads, {"app", "upload-alice"}), std::nullopt);
}

TEST_F(VmCollectorsTest, ExecutorsThatCannotBeReadAreUncheckedAndStayAsTheyWere) {
  start({1, "exec-1", JavaState::kRunnable});
  java.executors = std::vector<Executor>{{{1, "exec-1"}, 2, 2, 2, 5}};
  tick(12);
  EXPECT_FALSE(collected.figures.pool_load->unchecked);
  java.executors = Problem{.reason = Reason::kObjectsMoving};
  tick(12);
  EXPECT_TRUE(collected.figures.pool_load->unchecked);
  EXPECT_EQ(value(kPoolSaturation, {"app", "exec"}), 1);
}

TEST_F(VmCollectorsTest, DirectMemoryIsTheFullerOfTheJdksAndNettysOrAbsent) {
  vm.buffers = BufferPools{.direct = {1, 20, 20}, .direct_limit = 200};
  vm.netty = std::optional(NettyPool{150, 200});
  tick();
  EXPECT_EQ(collected.figures.hotspot.direct_memory->used, 150);
  vm.netty = std::optional(NettyPool{10, 200});
  tick();
  EXPECT_EQ(collected.figures.hotspot.direct_memory->used, 20);
  vm.netty = Problem{.reason = Reason::kDirectMemoryUncounted};
  tick();
  EXPECT_FALSE(collected.figures.hotspot.direct_memory);
  EXPECT_EQ(collected.figures.hotspot.direct_memory_unread->reason, Reason::kDirectMemoryUncounted);
}

TEST_F(VmCollectorsTest, AStoppedCompilerCountsOnceThatHasLasted) {
  vm.compiler = CompilerState::kStopped;
  tick(5);
  EXPECT_EQ(value(kCompilerDisabled), std::nullopt);
  vm.compiler = CompilerState::kOn;
  tick();
  vm.compiler = CompilerState::kStopped;
  tick(20);
  EXPECT_EQ(value(kCompilerDisabled), 0);
  tick();
  EXPECT_EQ(value(kCompilerDisabled), 1);
}

TEST_F(VmCollectorsTest, AnExecutorIsSaturatedOnlyIfItHasHadNoWorkerToSpareForSeconds) {
  const ThreadLabel member{1, "exec-1"};
  start({1, member.name, JavaState::kRunnable});
  EXPECT_FALSE(saturation_after_ten_seconds({member, 200, 199, 200, 0, true}));
  EXPECT_FALSE(saturation_after_ten_seconds({member, 20, 20, 200, 0, true})) << "it may still grow";
  EXPECT_FALSE(saturation_after_ten_seconds({member, 12, 12, 12, 0, false})) << "its tasks never end";
  EXPECT_EQ(value(kPoolSaturation, {"app", "exec"}), 0);

  java.executors = std::vector<Executor>{{member, 2, 2, 2, 5}};
  tick(3);
  EXPECT_NEAR(value(kPoolSaturation, {"app", "exec"}).value_or(0), 0.3, 1e-9);
  EXPECT_FALSE(diagnosis_of("pool_saturated", collected.figures));
  EXPECT_THAT(saturation_after_ten_seconds({member, 2, 2, 2, 5})->evidence, HasSubstr("its queue holds 5"));
  EXPECT_THAT(saturation_after_ten_seconds({member, 200, 200, 200, 0})->evidence,
              HasSubstr("such as a backend"));
}

TEST_F(VmCollectorsTest, AnyPoolIsSaturatedIfAllItsThreadsWaitForALock) {
  for (int tid = 1; tid <= 4; ++tid) start({tid, "qtp-" + std::to_string(tid), JavaState::kBlocked, true});
  java.most_contended = {"shop.Cart", ThreadLabel{9, "report"}, 4};
  tick(11);
  EXPECT_THAT(diagnosis_of("pool_saturated", collected.figures)->evidence,
              HasSubstr(R"(shop.Cart, held by "report")"));
  EXPECT_EQ(value(kContendedLockWaiters, {"shop.Cart", "other"}), 4);
}

}  // namespace
}  // namespace jvmpulse
