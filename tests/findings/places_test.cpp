#include <gmock/gmock.h>

#include "collectors/threads/java_threads_collector.h"
#include "tests/support/made_up_stacks.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Places : public JvmWithStacks {
 protected:
  Places() : JvmWithStacks({"java_threads", "findings"}) {}

  JavaStack borrowing(std::string_view place, const JavaStack& callers) const {
    return parked_in({"com.zaxxer.hikari.util.ConcurrentBag.borrow:1", place}, callers);
  }
  JavaStack querying(std::string_view place) const {
    return stack_of({"sun.nio.ch.Net.poll!", "sun.nio.ch.NioSocketImpl.read:1",
                     "com.zaxxer.hikari.pool.ProxyStatement.execute:1", place},
                    tomcat);
  }
  Diagnosis unanswered(std::optional<PeerPile> peer = std::nullopt) {
    Figures figures = collected.figures;
    figures.stops.emplace().requests = RequestFigures{.verdict = RequestFigures::Verdict::kUnanswered,
                                                      .subject = "port 80",
                                                      .unread = 9,
                                                      .peer = std::move(peer)};
    return diagnosis_of("requests_unanswered", figures).value();
  }

  const JavaStack executor = stack_of({"java.util.concurrent.ThreadPoolExecutor.runWorker:1"});
  const JavaStack tomcat = stack_of({"org.apache.coyote.http11.Http11Processor.service:1"}, executor);
  const JavaStack netty = stack_of({"io.netty.channel.SingleThreadIoEventLoop.run:1"});
};

TEST_F(Places, AnExhaustedPoolNamesThoseThatWaitAndThoseThatHold) {
  start(188, "http-nio-exec", borrowing("shop.Orders.find:88", tomcat));
  start(10, "http-nio-exec", querying("shop.Reports.monthly:41"), {.peer = "10.0.3.7:5432"});
  start(2, "http-nio-exec", parked_in({"java.util.concurrent.ThreadPoolExecutor.getTask:1"}, executor));
  dump.connection_pools = {{.connections = 10, .in_use = 10, .most_connections = 10, .waiters = 188}};
  run(2);
  EXPECT_EQ(obstacle_of("blocking"), Reason::kUnconfirmed);
  run(20);
  const Finding exhausted = found("connection_pool_exhausted");
  EXPECT_THAT(
      exhausted.evidence,
      testing::StartsWith("188 of 200 threads of http-nio-exec wait for a HikariCP connection, at "
                          "shop.Orders.find:88. All 10 connections are held by threads that read a socket to "
                          "10.0.3.7:5432, at shop.Reports.monthly:41."));
  EXPECT_EQ(exhausted.subject, "shop.Reports.monthly:41");
  EXPECT_EQ(exhausted.severity, Severity::kCritical);
  EXPECT_THAT(exhausted.remedy, HasSubstr("jvmpulse threads 4711"));
  EXPECT_EQ(unanswered().subject, "shop.Reports.monthly:41");
}

TEST_F(Places, ConnectionsThatNobodyUsesHaveLeakedUnlessNoneCanBeOpened) {
  start(3, "jobs", borrowing("shop.Orders.find:88", executor));
  dump.connection_pools = {{.connections = 10, .in_use = 10, .most_connections = 10, .waiters = 3}};
  run(22);
  EXPECT_THAT(found("connection_pool_exhausted").evidence, HasSubstr("they have leaked"));
  EXPECT_EQ(found("connection_pool_exhausted").severity, Severity::kCritical);
  dump.connection_pools.front().in_use = 0;
  run(20);
  EXPECT_THAT(found("connection_pool_exhausted").evidence, testing::Not(HasSubstr("leaked")));
}

TEST_F(Places, ConnectionsThatAreKeptDuringOtherWorkHaveNotLeaked) {
  const auto is_no_leak = [&] {
    if (!finding("connection_pool_exhausted")) return;
    EXPECT_EQ(found("connection_pool_exhausted").severity, Severity::kWarning);
    EXPECT_THAT(found("connection_pool_exhausted").evidence, testing::Not(HasSubstr("have leaked")));
  };
  start(9, "jobs", borrowing("shop.Import.row:7", executor));
  start(1, "jobs", Problem{Reason::kThreadRuns});
  run(60, is_no_leak);
  ASSERT_TRUE(finding("connection_pool_exhausted"));
  // No holder is seen at all, but waiters come and go.
  dump.threads.pop_back();
  run(60, [&] { ++dump.threads.back().java_id, is_no_leak(); });
}

TEST_F(Places, ABatchJobThatQueuesForConnectionsPagesNobody) {
  start(40, "jobs", borrowing("shop.Import.row:7", executor));
  start(10, "jobs", querying("shop.Import.row:9"));
  run(60);
  EXPECT_EQ(found("connection_pool_exhausted").severity, Severity::kWarning);
  EXPECT_EQ(found("connection_pool_exhausted").subject, "shop.Import.row:7");
}

TEST_F(Places, AnEventLoopThatKeepsBlockingIsAWarningAndOneThatStandsStillIsCritical) {
  start(3, "loop", stack_of({"sun.nio.ch.EPoll.wait!"}, netty));
  cpu[start(1, "loop", stack_of({"java.lang.Thread.sleep!", "shop.Login.check:12"}, netty)).tid] = 1ms;
  run(30);
  EXPECT_EQ(found("event_loop_blocked").severity, Severity::kWarning);
  cpu.clear();
  run(25);
  EXPECT_EQ(found("event_loop_blocked").severity, Severity::kCritical);
  EXPECT_EQ(found("event_loop_blocked").subject, "shop.Login.check:12");
  EXPECT_THAT(found("event_loop_blocked").evidence, HasSubstr("1 of 4 threads of loop sleeps, at"));
}

TEST_F(Places, AnEventLoopThatOneDumpCatchesAtALockIsSoonClear) {
  start(1, "loop", stack_of({"shop.Cache.get:3"}, netty), {.state = JavaState::kBlocked});
  run(2);
  dump.threads.front() = {.tid = 1, .stack = stack_of({"sun.nio.ch.EPoll.wait!"}, netty)};
  run(2);
  EXPECT_EQ(obstacle_of("blocking"), Reason::kNone);
  EXPECT_FALSE(finding("event_loop_blocked"));
}

TEST_F(Places, AConvoyKeepsItsSubjectWhileItsHolderMoves) {
  const JavaStack post = stack_of({"shop.Ledger.post:20"}, tomcat);
  start(1, "exec",
        stack_of({"java.io.FileOutputStream.writeBytes!", "shop.Audit.write:5", "shop.Ledger.post:21"},
                 tomcat));
  start(20, "exec", post,
        {.state = JavaState::kBlocked,
         .waits_for = LockWait{LockWait::Kind::kEnterMonitor, {1, "shop.Ledger"}, 1}});
  java.executors = std::vector<Executor>{{.member = {1, "exec-1"}, .workers = 21, .busy = 21, .queued = 5}};
  run(15);
  EXPECT_THAT(unanswered().evidence,
              HasSubstr("wait for the lock of a shop.Ledger, at shop.Ledger.post:20. It is held "
                        "by a thread of exec that writes a file or pipe, at shop.Audit.write:5."));
  int moves = 0;
  for (int dumped = dumps; moves < 4; run(1)) {
    EXPECT_EQ(unanswered().subject, "shop.Ledger.post:20");
    EXPECT_EQ(found("pool_saturated").subject, "shop.Ledger.post:20");
    if (std::exchange(dumped, dumps) == dumps && moves > 0) continue;
    dump.threads.front().stack =
        parked_in({++moves % 2 == 0 ? "shop.Mail.send:1" : "shop.Tax.rate:2"}, tomcat);
  }
}

TEST_F(Places, BackgroundThreadsAreNotBlamedForRequestsThatWaitForAPeer) {
  start(8, "consumer", stack_of({"java.lang.Thread.sleep!", "shop.Feed.poll:4"}, executor));
  run(3);
  EXPECT_EQ(unanswered(PeerPile{"10.0.3.7:80"}).subject, "port 80");
}

TEST_F(Places, ThoseThatWaitForAStarvedForkJoinPoolBlameItsTasks) {
  start(30, "exec",
        parked_in({"java.util.concurrent.CompletableFuture.waitingGet:1", "shop.Cart.total:8"}, tomcat));
  start(3, "ForkJoinPool.commonPool-worker",
        stack_of({"java.lang.Thread.sleep!", "shop.Prices.fetch:5",
                  "java.util.concurrent.ForkJoinWorkerThread.run:1"}));
  run(20);
  EXPECT_EQ(unanswered().subject, "shop.Prices.fetch:5");
  EXPECT_EQ(found("pool_saturated").subject, "shop.Prices.fetch:5");
}

TEST_F(Places, ADeadlockOfClassInitialisersIsFound) {
  using enum LockWait::Kind;
  start(1, "prices", stack_of({"shop.Prices.<clinit>:3"}),
        {.waits_for = LockWait{kClassInitialiser, {0, "shop.Taxes"}}});
  start(1, "taxes", stack_of({"shop.Taxes.<clinit>:4"}),
        {.waits_for = LockWait{kClassInitialiser, {0, "shop.Prices"}}});
  dump.deadlocks = {{2, 1}};
  run(1);
  EXPECT_EQ(obstacle_of("deadlocks"), Reason::kFirstSample);
  run(1);
  EXPECT_EQ(found("deadlock").subject, "shop.Prices.<clinit>:3");
  EXPECT_THAT(found("deadlock").evidence,
              HasSubstr("\"prices\" waits for the initialiser of shop.Taxes, run by \"taxes\""));
  EXPECT_EQ(value(kDeadlockedThreads), 2);
}

TEST_F(Places, AnInitialiserThatWaitsForItsOwnParallelStreamIsDeadlocked) {
  const ThreadStack waiter{.waits_for = LockWait{LockWait::Kind::kClassInitialiser, {0, "shop.Rates"}, 1}};
  start(1, "main", parked_in({"java.util.concurrent.ForkJoinTask.awaitDone:1", "shop.Rates.<clinit>:6"}));
  start(2, "worker", stack_of({"shop.Cart.total:3"}), waiter);
  run(30);
  EXPECT_FALSE(finding("deadlock")) << "the initialiser may just be slow";
  start(2, "stream", stack_of({"shop.Rates$$Lambda.accept"}), waiter);
  run(20);
  EXPECT_EQ(found("deadlock").subject, "shop.Rates.<clinit>:6");
}

TEST_F(Places, ADeadlockWaitsForItsPlaceOnlyBriefly) {
  start(2, "bank", parked_in({"shop.Bank.move:9"}));
  run(30);
  java.deadlocks = {{{{{1, "bank-1"}, "shop.Account"}, {{2, "bank-2"}, "shop.Account"}}}};
  run(7);
  EXPECT_EQ(obstacle_of("deadlocks"), Reason::kUnconfirmed);
  run(1);
  EXPECT_EQ(found("deadlock").subject, "shop.Account");
}

class VirtualPlaces : public Places {
 protected:
  VirtualPlaces() {
    start(2, "ForkJoinPool-1-worker", parked_in({"java.util.concurrent.ForkJoinPool.awaitWork:1"}));
  }

  // A tenth of them are in the sample. The JVM has an idle pool of connections to that peer in any case.
  void wait_on_sockets(int first_id, int count, bool to_one_peer = true) {
    VirtualThreads all{.count = count, .carriers = 2, .unmounted_weight = 10};
    for (int id = first_id; id < first_id + count; id += 10) {
      all.sample.push_back({.java_id = id,
                            .virtual_state = VirtualState::kParked,
                            .stack = stack_of({"sun.nio.ch.NioSocketImpl.park:1", "shop.Stock.ask:31"})});
    }
    dump.virtual_threads = std::optional(all);
    const auto size = static_cast<std::size_t>(count);
    connections = std::make_shared<const ConnectionScan>(ConnectionScan{
        .clients_since = std::vector<Nanos>(size),
        .peers = {{"10.0.3.7:80", std::vector(size, OutgoingConnection{.silent = to_one_peer})}}});
  }
};

TEST_F(VirtualPlaces, APileIsNoHeapLeakUntilTheHeapIsNearlyFull) {
  int count = 200;
  cpu[1] = 50ms;
  run(24, [&] { wait_on_sockets(100, count += 50); });
  EXPECT_EQ(found("virtual_threads_stuck").subject, "shop.Stock.ask:31");
  EXPECT_THAT(found("virtual_threads_stuck").remedy, HasSubstr("10.0.3.7:80"));

  Figures figures = collected.figures;
  figures.heap.max = 1000;
  figures.heap_outlook = {.growth = LiveGrowth{1, 600, 60, 300}, .capacity = 1000};
  EXPECT_FALSE(diagnosis_of("heap_growing", figures));
  figures.heap_outlook.growth->live = 800;
  EXPECT_EQ(diagnosis_of("heap_growing", figures).value().severity, Severity::kCritical);
  EXPECT_EQ(diagnosis_of("heap_growing", figures).value().subject, "shop.Stock.ask:31");
}

TEST_F(VirtualPlaces, APileThatHasStoppedGrowingIsStuckIfNoneHasWoken) {
  wait_on_sockets(100, 1400);
  connections.reset();
  run(20);
  EXPECT_THAT(found("virtual_threads_stuck").evidence, HasSubstr("1400 of 1400 virtual threads"));
}

TEST_F(VirtualPlaces, BriefCallsAndBusyWorkersAreHealthy) {
  const auto is_never_found = [&] { EXPECT_FALSE(finding("virtual_threads_stuck")); };
  int id = 100;
  cpu[1] = 100ms;
  run(40, [&] { wait_on_sockets(id += 2000, 1400), is_never_found(); });
  run(90, is_never_found);
  EXPECT_EQ(obstacle_of("virtual_threads"), Reason::kNone);
}

TEST_F(VirtualPlaces, ThoseThatWaitForIdleClientsAreHealthy) {
  wait_on_sockets(100, 1400, false);
  run(60);
  EXPECT_FALSE(finding("virtual_threads_stuck"));
  EXPECT_EQ(obstacle_of("virtual_threads"), Reason::kNone);
}

TEST_F(VirtualPlaces, PinnedCarriersMatterOnlyWhileOthersQueue) {
  VirtualThreads all{.carriers = 2, .pinned_carriers = 2};
  for (const int carrier : {1, 2}) {
    all.sample.push_back({.java_id = 100 + carrier,
                          .tid = carrier,
                          .virtual_state = VirtualState::kPinned,
                          .stack = parked_in({"shop.Stock.lookUp:17"})});
  }
  dump.virtual_threads = std::optional(all);
  run(20);
  EXPECT_FALSE(finding("virtual_threads_stuck"));
  (*dump.virtual_threads)->queued = 300;
  start(1, "newcomer", JavaStack());
  run(20);
  EXPECT_EQ(found("virtual_threads_stuck").severity, Severity::kCritical);
  EXPECT_EQ(found("virtual_threads_stuck").subject, "shop.Stock.lookUp:17");
}

TEST_F(VirtualPlaces, PinnedThreadsThatGetOnAreOnlyAWarning) {
  VirtualThreads all{.carriers = 2, .pinned_carriers = 2, .queued = 1};
  for (const int carrier : {1, 2}) {
    all.sample.push_back({.java_id = 100 + carrier,
                          .tid = carrier,
                          .virtual_state = VirtualState::kPinned,
                          .stack = parked_in({"shop.Stock.lookUp:17"})});
    cpu[carrier] = 1ms;
  }
  dump.virtual_threads = std::optional(all);
  run(60);
  EXPECT_EQ(found("virtual_threads_stuck").severity, Severity::kWarning);
}

class Runaways : public Places {
 protected:
  // It gets a fifth of a core.
  Runaways() {
    start(1, "mail", Problem{Reason::kThreadRuns});
    cpu[1] = 200ms;
    runqueue[1] = 800ms;
    profile.samples = {{.tid = 1,
                        .stack = stack_of({"java.util.regex.Pattern$Loop.match:1", "shop.Mail.isValid:14"}),
                        .count = 60}};
  }
};

TEST_F(Runaways, ARegexThatNeverEndsIsNamedUnderAQuota) {
  run(20);
  const Finding runaway = found("thread_runaway");
  EXPECT_EQ(runaway.subject, "shop.Mail.isValid:14");
  EXPECT_THAT(runaway.evidence, HasSubstr("a regular expression"));
  EXPECT_EQ(profiles, 1);

  Figures figures = collected.figures;
  figures.cpu = {.usage_cores = 0.2};
  figures.entitlement = EntitlementFigures{0.2, "quota"};
  figures.cpu_limits.quota = 0.2;
  figures.throttling = {.ratio = 1};
  EXPECT_THAT(diagnosis_of("cpu_throttled", figures).value().remedy,
              HasSubstr("shop.Mail.isValid:14 is an endless loop"));
}

TEST_F(Runaways, AWorkerThatAllocatesIsNeitherFoundNorProfiled) {
  std::uint64_t allocated = 0;
  run(60, [&] { java.changed.push_back({1, "mail-1", JavaState::kRunnable, false, allocated += 48}); });
  EXPECT_FALSE(finding("thread_runaway"));
  EXPECT_EQ(obstacle_of("runaways"), Reason::kNone);
  EXPECT_EQ(profiles, 0);
}

TEST_F(Runaways, OneThatMovesThroughItsCodeIsNotFound) {
  profile.samples.push_back({.tid = 1, .stack = stack_of({"shop.Mail.send:30"}), .count = 20});
  run(60);
  EXPECT_FALSE(finding("thread_runaway"));
  EXPECT_EQ(obstacle_of("runaways"), Reason::kNone);
}

TEST_F(Runaways, ALoopOverTwoMethodsIsNamed) {
  const JavaStack thread = stack_of({"shop.Mail.run:3"});
  profile.samples = {
      {.tid = 1, .stack = stack_of({"shop.Mail.peek:20", "shop.Mail.drain:11"}, thread), .count = 30},
      {.tid = 1, .stack = stack_of({"shop.Mail.skip:25", "shop.Mail.drain:12"}, thread), .count = 30}};
  run(20);
  EXPECT_EQ(found("thread_runaway").subject, "shop.Mail.drain:11");
}

TEST_F(Runaways, AMissingRightMattersOnlyWhileThereIsASign) {
  profile = {.running_unsampled = Problem{Reason::kPerfForbidden}};
  run(20);
  EXPECT_EQ(obstacle_of("runaways"), Reason::kPerfForbidden);
  cpu.clear();
  run(10);
  EXPECT_EQ(obstacle_of("runaways"), Reason::kNone);
}

}  // namespace
}  // namespace jvmpulse
