#include "collectors/stacks/known_frames.h"

#include <gtest/gtest.h>

#include "collectors/stacks/own_code.h"
#include "collectors/stacks/stack_groups.h"
#include "tests/support/made_up_stacks.h"

namespace jvmpulse {
namespace {

std::string_view activity_in(const JavaStack& stack, JavaState state = JavaState::kWaiting) {
  return name_of(activity_of({.state = state, .stack = stack}).value());
}

TEST(OwnCode, IsTheFirstFrameThatIsNoLibrarysAndNotGenerated) {
  EXPECT_EQ(
      place_of(parked_in({"com.zaxxer.hikari.pool.HikariPool.getConnection:162", "jdk.proxy2.$Proxy88.find",
                          "shop.$Proxy12.find", "shop.Orders$$SpringCGLIB$$0.find", "shop.Orders$$Lambda.run",
                          "shop.Orders.access$100:12", "shop.Orders.find:88", "shop.Main.main:3"})),
      "shop.Orders.find:88");
  EXPECT_EQ(place_of(stack_of({"shop.Orders$$anonfun$1.apply:7"})), "shop.Orders$$anonfun$1.apply:7");
  EXPECT_EQ(place_of(stack_of({"javalike.Shop.run"})), "javalike.Shop.run");
}

TEST(OwnCode, FallsBackOnALibraryAndThenOnWhatDoesMoreThanWait) {
  const JavaStack jdk = stack_of({"java.util.concurrent.FutureTask.get:190"});
  EXPECT_EQ(place_of(parked_in({"java.util.concurrent.FutureTask.get:190", "org.apache.solr.Core.open:5"})),
            "org.apache.solr.Core.open:5");
  EXPECT_EQ(place_of(parked_in({}, jdk)), "java.util.concurrent.FutureTask.get:190");
  EXPECT_EQ(place_of(JavaStack()), "");
}

TEST(Activity, IsTheOutermostReasonBelowTheApplicationsCode) {
  const JavaStack own = stack_of({"shop.Orders.find:88", "java.util.concurrent.FutureTask.get:1"});
  const JavaStack lock = parked_in({"java.util.concurrent.locks.ReentrantLock.lockInterruptibly:1"});
  const auto locked_by = [&](const JavaStack& callers) {
    JavaStack stack = lock;
    stack.insert(stack.end(), callers.begin(), callers.end());
    return activity_in(stack);
  };
  EXPECT_EQ(locked_by(own), "lock");
  EXPECT_EQ(locked_by(stack_of({"java.util.concurrent.LinkedBlockingQueue.take:1",
                                "org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask:1"})),
            "idle");
  EXPECT_EQ(activity_in(parked_in({"java.util.concurrent.SynchronousQueue.poll:1",
                                   "com.zaxxer.hikari.util.ConcurrentBag.borrow:1"},
                                  own)),
            "connection_pool");
  EXPECT_EQ(activity_in(parked_in({"java.util.concurrent.CompletableFuture.waitingGet:1"}, own)), "task");
  EXPECT_EQ(activity_in(stack_of({"java.lang.Thread.sleep0!"}, own)), "sleep");
  EXPECT_EQ(activity_in(own, JavaState::kBlocked), "lock");
  EXPECT_EQ(activity_in(stack_of({"java.lang.Object.wait!"}, own)), "task");
  EXPECT_EQ(activity_in(stack_of({"java.lang.Object.wait!", "java.util.TimerThread.mainLoop:1"})), "idle");
}

TEST(Activity, AQueueIsNoIdlenessInARequestOrOnAnEventLoop) {
  const auto taking_under = [](std::string_view caller) {
    return activity_in(
        parked_in({"java.util.concurrent.LinkedBlockingQueue.take:1", "shop.Feed.next:4", caller}));
  };
  EXPECT_EQ(taking_under("java.lang.Thread.run:1"), "idle");
  EXPECT_EQ(taking_under("io.netty.channel.nio.NioEventLoop.run:1"), "task");
  EXPECT_EQ(taking_under("org.apache.coyote.http11.Http11Processor.service:1"), "task");
  const JavaStack jedis = parked_in({"org.apache.commons.pool2.impl.LinkedBlockingDeque.takeFirst:1",
                                     "org.apache.commons.pool2.impl.GenericObjectPool.borrowObject:1"});
  EXPECT_EQ(activity_in(jedis), "connection_pool");
  EXPECT_EQ(connection_pool_of(jedis), kCommonsPool);
}

TEST(Activity, TellsSocketsThatBlockFromFilesListenersAndSocketsThatDoNot) {
  const auto in = [](std::initializer_list<std::string_view> frames) {
    return activity_in(stack_of(frames), JavaState::kRunnable);
  };
  EXPECT_EQ(in({"sun.nio.ch.Net.poll!", "sun.nio.ch.NioSocketImpl.read:1"}), "socket");
  EXPECT_EQ(in({"sun.nio.ch.Net.poll!", "java.net.ServerSocket.accept:1"}), "idle");
  EXPECT_EQ(in({"sun.nio.ch.FileDispatcherImpl.read0!", "sun.nio.ch.SocketDispatcher.read:1"}), "socket");
  EXPECT_EQ(in({"sun.nio.ch.FileDispatcherImpl.read0!", "sun.nio.ch.FileChannelImpl.read:1"}), "file");
  EXPECT_EQ(in({"sun.nio.ch.SocketDispatcher.read0!", "io.netty.buffer.PooledByteBuf.setBytes:1"}),
            "running");
  EXPECT_EQ(in({"java.net.Inet6AddressImpl.lookupAllHostAddr!", "io.netty.util.SocketUtils.run:1"}),
            "socket");
  EXPECT_EQ(in({"io.grpc.netty.shaded.io.netty.channel.epoll.Native.epollWait!"}), "idle");
  EXPECT_EQ(in({"java.util.zip.Inflater.inflate!"}), "running");
}

TEST(Activity, IsNotGuessedWithoutAStack) {
  EXPECT_EQ(activity_of({.stack = Problem{Reason::kThreadRuns}}), Activity::kRunning);
  EXPECT_EQ(activity_of({.state = JavaState::kWaiting, .stack = Problem{Reason::kStackUnverified}}),
            std::nullopt);
  EXPECT_EQ(activity_of({.state = JavaState::kRunnable, .stack = JavaStack()}), std::nullopt);
}

TEST(StackGroups, AreByPoolAndFramesAndWeighTheSampleOfVirtualThreads) {
  const auto at = [](std::string_view frame) { return parked_in({frame}); };
  const ThreadStack parked{.virtual_state = VirtualState::kParked, .stack = at("shop.A.run:1")};
  const ThreadDump dump{
      .threads = {{.name = "db-1", .stack = at("shop.A.run:1")},
                  {.name = "db-2", .stack = at("shop.A.run:2")},
                  {.name = "db-3", .stack = at("shop.A.run:2")},
                  {.name = "mail-1", .stack = at("shop.A.run:2")}},
      .virtual_threads = std::optional(VirtualThreads{.sample = {parked, parked}, .unmounted_weight = 50})};
  std::vector<std::pair<std::string, double>> counts;
  for (const StackGroup& group : group_stacks(dump)) counts.emplace_back(group.pool.name, group.count);
  EXPECT_EQ(counts, (decltype(counts){{"virtual threads", 100}, {"db", 2}, {"db", 1}, {"mail", 1}}));
}

}  // namespace
}  // namespace jvmpulse
