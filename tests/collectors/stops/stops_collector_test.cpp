#include "collectors/stops/stops_collector.h"

#include <gtest/gtest.h>

#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class StopsOfAJvm : public testing::Test {
 protected:
  StopsOfAJvm() { after(1); }

  const StopFigures& after(int seconds) {
    for (; seconds > 0; --seconds) {
      reading_.at += 1s;
      const ThreadChange vm_thread{.tid = 7, .name = "VM Thread", .cpu = vm_thread_cpu_};
      const Facts facts{.now = reading_.at,
                        .process = ProcessReading{.threads = threads_},
                        .threads = ThreadActivity{.changes = {vm_thread}},
                        .jvm_stats = stats_,
                        .waits = reading_};
      figures_ = {};
      report_ = {};
      collector_->collect(facts, {}, figures_, report_);
    }
    return figures_.stops.value();
  }

  // The requests have lain unread since the first scan, a minute ago.
  void scan(int workers, bool on_socket, Nanos still_for, std::size_t unread) {
    const auto count = static_cast<std::size_t>(workers);
    const ThreadWait worker{"exec-1", on_socket ? ThreadWait::On::kSocket : ThreadWait::On::kOther,
                            still_for};
    reading_.thread_scan = std::make_shared<const ThreadScan>(count, worker);
    ConnectionScan connections{.at = reading_.at, .first_at = -1min};
    connections.waiting.assign(unread, {WaitingRequest::State::kUnread, 8080, -1min});
    if (on_socket) connections.peers = {{"10.0.0.7:5432", std::vector<OutgoingConnection>(count)}};
    reading_.connections = std::make_shared<const ConnectionScan>(connections);
  }

  WaitsReading reading_;
  JvmStats stats_{.safepoints = 10, .safepoint_seconds = 1, .safepoint_sync_seconds = 0.1};
  Nanos vm_thread_cpu_ = 50us;
  int threads_ = 30;
  Report report_;

 private:
  std::unique_ptr<Collector> collector_ = stops_plugin().make();
  Figures figures_;
};

TEST_F(StopsOfAJvm, AHaltIsStoppedTimeWhileItLasts) {
  after(4);
  reading_.halt = Halt::kSignal;
  EXPECT_EQ(after(6).stopped_time->ratio, 0.5);
  EXPECT_EQ(value_in(report_, kStoppedNow, {"signal"}), 5);
  EXPECT_EQ(value_in(report_, kDiskBlockedThreads), std::nullopt);
  reading_.halt = Halt::kNone;
  EXPECT_FALSE(after(1).stop);
  EXPECT_EQ(value_in(report_, kStoppedMax), 5);
}

TEST_F(StopsOfAJvm, ASafepointThatWasCountedButNotTimedIsUnderWay) {
  stats_.safepoints = 11;
  EXPECT_EQ(after(5).stop->seconds, 4);

  stats_ = {.safepoints = 20, .safepoint_seconds = 6.1, .safepoint_sync_seconds = 5.1};
  const StopFigures& health = after(1);

  EXPECT_FALSE(health.stop);
  EXPECT_NEAR(health.stopped_time->longest_sync_seconds, 4, 1e-9);
}

TEST_F(StopsOfAJvm, ASafepointRightAfterOthersShowsInTheVmThread) {
  stats_ = {.safepoints = 15, .safepoint_seconds = 1.1, .safepoint_sync_seconds = 0.1};
  vm_thread_cpu_ = 8ms;
  EXPECT_EQ(after(4).stop->seconds, 3);
}

TEST_F(StopsOfAJvm, AVmThreadThatWorksLongAfterTheLastSafepointStopsNobody) {
  after(2);
  vm_thread_cpu_ = 8ms;
  EXPECT_FALSE(after(4).stop);
}

TEST_F(StopsOfAJvm, OnlyALongWaitForADiskCounts) {
  reading_.blocked = {{"writer-3", "io_schedule", 1s}};
  EXPECT_FALSE(after(1).disk_wait);
  reading_.blocked.push_back({"reader-1", "rpc_wait_bit_killable", 4s});
  EXPECT_EQ(after(1).disk_wait->pool, "reader");
  EXPECT_EQ(value_in(report_, kDiskBlockedThreads), 1);
}

TEST_F(StopsOfAJvm, AnAcceptQueueIsTimedUntilItIsEmpty) {
  reading_.accept_queues = std::vector<AcceptQueue>{{8080, 40}, {9090, 1}};
  EXPECT_EQ(after(4).accept_backlog->seconds, 3);
  EXPECT_EQ(value_in(report_, kAcceptQueue, {"8080"}), 40);
  reading_.accept_queues = std::vector<AcceptQueue>{{8080, 0}};
  EXPECT_FALSE(after(1).accept_backlog);
}

TEST_F(StopsOfAJvm, APoolThatGrewAndWaitsForOnePeerIsStuck) {
  threads_ += 190;
  scan(200, true, 3s, 0);
  EXPECT_FALSE(after(1).stuck_pool);
  scan(200, true, 9s, 0);
  const StuckPool pool = after(1).stuck_pool.value();
  EXPECT_EQ(pool.grew_from, 10);
  EXPECT_EQ(pool.peer, "10.0.0.7:5432");
}

TEST_F(StopsOfAJvm, AStillPoolIsIdleUnlessRequestsWait) {
  scan(40, true, 60s, 0);  // long polls
  EXPECT_FALSE(after(1).stuck_pool);
  threads_ += 190;
  scan(200, false, 60s, 0);
  EXPECT_FALSE(after(1).stuck_pool);
  scan(200, false, 60s, 12);
  EXPECT_EQ(after(1).stuck_pool->waiting_requests, 12);
  scan(200, false, 0s, 12);
  EXPECT_FALSE(after(1).stuck_pool);
}

TEST_F(StopsOfAJvm, AnIdlePoolIsNotBlamedForRequestsThatWaitElsewhere) {
  scan(32, false, 60s, 100);
  const StopFigures& stops = after(1);
  EXPECT_EQ(stops.requests->verdict, RequestFigures::Verdict::kUnanswered);
  EXPECT_FALSE(stops.stuck_pool);
}

TEST_F(StopsOfAJvm, WaitingRequestsAreExportedOnlyWhileTheSocketsCanBeRead) {
  EXPECT_EQ(value_in(report_, kWaitingRequests, {"unread"}), std::nullopt);
  scan(40, true, 0s, 12);
  after(1);
  EXPECT_EQ(value_in(report_, kWaitingRequests, {"unread"}), 12);
  EXPECT_EQ(value_in(report_, kWaitingRequests, {"abandoned"}), 0);
  EXPECT_EQ(value_in(report_, kWaitingRequestsMax), 61);
  EXPECT_EQ(value_in(report_, kBusiestPeerConnections), 40);

  reading_.connections = Problem{Reason::kTooLarge};
  EXPECT_TRUE(after(1).requests.failed_with(Reason::kTooLarge));
  EXPECT_EQ(value_in(report_, kWaitingRequests, {"unread"}), std::nullopt);
}

}  // namespace
}  // namespace jvmpulse
