#include "collectors/stops/request_judge.h"

#include <gtest/gtest.h>

#include <functional>
#include <list>

#include "sources/linux/sockets/connection_tracker.h"

namespace jvmpulse {
namespace {

using RequestVerdict = RequestFigures::Verdict;

constexpr int kNever = 1'000'000;

// Times are in seconds from the connection's opening.
struct SocketStory {
  int bytes = 80;
  int accepted_after = 0;
  int read_after = 0;
  int client_leaves_after = kNever;
  bool resets = false;
  int closed_after = kNever;
  int bytes_a_second = 0;
  int unsent = 0;
  bool outgoing = false;
  bool silent = false;
};
constexpr SocketStory kIdle{};
constexpr SocketStory kHung{.client_leaves_after = 3};
constexpr SocketStory kHungCall{.outgoing = true, .silent = true};

// A server's sockets, second by second, scanned as often as jvmpulse would.
class ServerSockets : public testing::Test {
 protected:
  static constexpr int kPort = 8080;

  void open(int count, const SocketStory& story) {
    for (; count > 0; --count) sockets_.push_back({story, second_, ++inodes_, std::to_string(inodes_)});
  }
  void close_all() { sockets_.clear(); }

  // Returns after how many seconds the verdict was first `awaited`, or kNever.
  int run(
      int seconds, const std::function<void()>& each_second = [] {},
      RequestVerdict awaited = RequestVerdict::kUnanswered) {
    int first = kNever;
    for (int passed = 0; passed < seconds; ++passed, ++second_) {
      each_second();
      if (second_ >= next_scan_) scan();
      if (figures.verdict == awaited) first = std::min(first, passed);
      if (figures.verdict == RequestVerdict::kAnswered) last_clear = passed;
    }
    return first;
  }

  // Begins at each phase of the calm scans.
  void expect_outage(const std::function<void()>& each_second) {
    for (int calm = 20; calm < 35; ++calm) {
      close_all();
      open(20, kIdle);
      run(calm);
      ASSERT_EQ(figures.verdict, RequestVerdict::kAnswered);
      EXPECT_LE(run(120, each_second), 60);
      EXPECT_LT(last_clear, 33);  // clients give up after 3 s
      EXPECT_EQ(figures.verdict, RequestVerdict::kUnanswered);
    }
  }

  RequestFigures figures;
  int last_clear = -1;

 private:
  struct Socket {
    SocketStory story;
    int opened = 0;
    std::uint64_t inode = 0;
    std::string addresses;
  };

  void scan() {
    std::erase_if(sockets_,
                  [&](const Socket& each) { return second_ - each.opened >= each.story.closed_after; });
    SocketInodes own;
    std::vector<AcceptQueue> queues{{kPort, 0}};
    std::vector<TcpSocket> table;
    for (const auto& [story, opened, inode, addresses] : sockets_) {
      const int age = second_ - opened;
      const bool accepted = age >= story.accepted_after;
      const bool left = age >= story.client_leaves_after;
      if (accepted) own.insert(inode);
      queues[0].connections += accepted ? 0 : 1;
      if (left && story.resets) continue;
      table.push_back({.state = left ? TcpSocket::kClosedByPeer : TcpSocket::kEstablished,
                       .local_port = story.outgoing ? 40000 : kPort,
                       .addresses = addresses,
                       .remote = "07070707:1538",
                       .unsent = story.unsent,
                       .received = (age < story.read_after ? story.bytes + age * story.bytes_a_second : 0) +
                                   (left ? 1 : 0),
                       .inode = accepted ? inode : 0,
                       .has_received = !story.silent});
    }
    tracker_.begin(std::chrono::seconds(second_), own, queues);
    for (const TcpSocket& socket : table) tracker_.add(socket);
    const ConnectionScan connections = tracker_.finish();
    next_scan_ = second_ + (connections.suspicious || second_ < 4 ? 2 : 15);
    figures = judge_.judge(connections);
  }

  ConnectionTracker tracker_;
  RequestJudge judge_;
  std::list<Socket> sockets_;
  std::uint64_t inodes_ = 0;
  int second_ = 0;
  int next_scan_ = 0;
};

TEST_F(ServerSockets, AHealthyServerIsClearAtTheSecondScan) {
  open(500, kIdle);
  open(100, {.outgoing = true, .silent = true});
  EXPECT_EQ(run(
                60, [] {}, RequestVerdict::kAnswered),
            2);
  EXPECT_EQ(run(600), kNever);
}

TEST_F(ServerSockets, WorkersThatReadARequestAndHang) {
  expect_outage([&] { open(1, kHung); });
  EXPECT_EQ(figures.subject, "port 8080");
  EXPECT_FALSE(figures.peer);
}

TEST_F(ServerSockets, ClientsThatReset) {
  expect_outage([&] { open(3, {.client_leaves_after = 3, .resets = true}); });
}

TEST_F(ServerSockets, PatientClientsOfABlockedLoop) {
  expect_outage([&] { open(2, {.read_after = kNever}); });
}

TEST_F(ServerSockets, AServerThatNoLongerAccepts) {
  expect_outage([&] { open(2, {.bytes = 0, .accepted_after = kNever}); });
}

TEST_F(ServerSockets, EachAnswerComesTooLate) {
  expect_outage([&] { open(10, {.client_leaves_after = 3, .closed_after = 8}); });
}

TEST_F(ServerSockets, CallsThatOutlastTheirClientsNameThePeer) {
  expect_outage([&] {
    open(5, {.closed_after = 3});
    open(5, {.closed_after = 30, .outgoing = true, .silent = true});
  });
  EXPECT_EQ(figures.peer->address, "7.7.7.7:5432");
}

TEST_F(ServerSockets, APeerThatGreetsAndThenHangs) {
  run(20);
  EXPECT_LE(run(60,
                [&] {
                  open(10, {.closed_after = 3});
                  open(10, {.outgoing = true});
                }),
            60);
  EXPECT_EQ(figures.peer->silent, 0);
}

TEST_F(ServerSockets, HungWorkersNameTheirPeer) {
  expect_outage([&] {
    open(2, kHung);
    open(2, kHungCall);
  });
  EXPECT_EQ(figures.subject, "7.7.7.7:5432");
}

TEST_F(ServerSockets, AServerThatWasDeadBeforeIsNeverClearAndItsIdlePoolIsNotBlamed) {
  open(200, {.client_leaves_after = 0});
  open(40, kHungCall);
  EXPECT_EQ(run(600), 10);
  EXPECT_EQ(last_clear, -1);
  EXPECT_FALSE(figures.peer);
}

TEST_F(ServerSockets, AnOutageThatHasJustBegunIsNeverClear) {
  open(1, {.client_leaves_after = 0});
  open(1, {.client_leaves_after = 1});
  open(1, {.client_leaves_after = 2});
  EXPECT_LE(run(60, [&] { open(1, kHung); }), 30);
  EXPECT_EQ(last_clear, -1);
}

TEST_F(ServerSockets, AnOutageLastsWithoutClientsAndEndsWhenOthersAreServed) {
  run(30, [&] { open(5, kHung); });
  last_clear = -1;
  run(600);
  EXPECT_EQ(last_clear, -1);
  run(60, [&] { open(1, {.closed_after = 10}); });
  EXPECT_EQ(figures.verdict, RequestVerdict::kAnswered);
}

TEST_F(ServerSockets, AFullPoolThatGetsOnIsHealthy) {
  int seconds = 0;
  const auto fall_behind = [&] {
    const int wait = std::min(++seconds / 2, 25);
    open(10, {.read_after = wait, .closed_after = wait + 1});
  };
  EXPECT_EQ(run(300, fall_behind), kNever);
  EXPECT_GT(figures.unread, 200);
}

TEST_F(ServerSockets, LargeRequestsThatKeepPilingUpAreUnanswered) {
  expect_outage([&] { open(2, {.bytes = 20'000, .read_after = kNever}); });
  EXPECT_EQ(figures.subject, "port 8080");
}

TEST_F(ServerSockets, LargeRequestsThatAreReadInTurnAreHealthy) {
  EXPECT_EQ(run(600, [&] { open(2, {.bytes = 90'000, .read_after = 25, .closed_after = 27}); }), kNever);
}

TEST_F(ServerSockets, AFewPatientClientsAreUnansweredOnlyAfterTheLongestBatch) {
  open(10, {.read_after = 40});
  EXPECT_EQ(run(100), kNever);
  open(10, {.read_after = kNever});
  EXPECT_LE(run(100), 60);
  EXPECT_LT(last_clear, 30);
}

TEST_F(ServerSockets, UploadsAndBackPressureAreHealthy) {
  open(50, {.read_after = kNever, .bytes_a_second = 20});
  open(50, {.bytes = 90'000, .read_after = kNever});
  open(50, {.read_after = kNever, .unsent = 90'000});
  open(50, {.client_leaves_after = 0, .unsent = 90'000});
  EXPECT_EQ(run(600), kNever);
}

TEST_F(ServerSockets, LongPollsAreHealthyThoughSomeClientsLeave) {
  open(400, kIdle);
  EXPECT_EQ(run(600, [&] { open(1, {.client_leaves_after = 5, .closed_after = 30}); }), kNever);
  open(300, {.client_leaves_after = 1, .closed_after = 30});
  EXPECT_EQ(run(600), kNever);
}

TEST_F(ServerSockets, AProxyOfLongPollsIsHealthy) {
  EXPECT_EQ(run(600,
                [&] {
                  open(5, {.closed_after = 50});
                  open(5, {.closed_after = 50, .outgoing = true, .silent = true});
                }),
            kNever);
}

TEST_F(ServerSockets, APoolThatFillsAndRenewsItsConnectionsIsHealthy) {
  run(20);
  open(200, kHungCall);
  EXPECT_EQ(run(100), kNever);
  close_all();
  EXPECT_EQ(run(600,
                [&] {
                  open(5, {.closed_after = 1});
                  open(5, {.closed_after = 20, .outgoing = true});
                }),
            kNever);
}

TEST_F(ServerSockets, ASlowLeakOfClosedConnectionsIsNoOutage) {
  open(20, {.client_leaves_after = 0});
  for (int leak = 0; leak < 100; ++leak) {
    open(1, kHung);
    EXPECT_EQ(run(20), kNever);
  }
}

}  // namespace
}  // namespace jvmpulse
