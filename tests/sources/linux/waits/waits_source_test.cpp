#include "sources/linux/waits/waits_source.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "sources/linux/sockets/tcp_table.h"
#include "tests/support/fake_machine.h"
#include "tests/support/stopped_child.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class WaitsSourceTest : public testing::Test {
 protected:
  WaitsSourceTest() {
    machine.start(100, {"java"});
    source.emplace(machine.open(100));
  }

  WaitsReading after(int ticks) {
    WaitsReading reading;
    for (; ticks > 0; --ticks) {
      machine.advance(1s);
      reading = *source->read();
    }
    return reading;
  }

  void spawn(int tid, const std::string& name) {
    machine.spawn(100, tid, name);
    machine.spawn(100, 100, "java");  // brings the first thread's count of threads up to date
  }

  void set_state(int tid, char state) const {
    const std::string name = fmt::format("proc/100/task/{}/stat", tid);
    std::string stat = read_text(machine.tree.path(name));
    stat[stat.rfind(')') + 2] = state;
    machine.tree.write(name, stat);
  }

  void add_line(int inode, int port, int state, int received, bool own = true) {
    if (own) machine.tree.link(fmt::format("proc/100/fd/{}", inode), fmt::format("socket:[{}]", inode));
    const int remote_port = port == 8080 ? inode : 5432;
    table += fmt::format("0: 0100007F:{:04X} {:08X}:{:04X} {:02X} 00000000:{:08X} 00:0 0 0 0 {} 1\n", port,
                         htonl(0x0a000007), remote_port, state, received, inode);
  }

  void add_socket(int inode, int port, int state, int received, bool own = true) {
    add_line(inode, port, state, received, own);
    machine.tree.write("proc/100/net/tcp", table);
  }

  FakeMachine machine;
  std::optional<WaitsSource> source;
  std::string table = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt uid\n";
};

std::shared_ptr<const Process> open_on_real_procfs(int pid) {
  return std::make_shared<const Process>(std::move(*Process::open(*Host::open("/proc", "/sys"), pid)));
}

TEST_F(WaitsSourceTest, DistinguishesAStopFromADebugger) {
  EXPECT_EQ(after(1).halt, Halt::kNone);
  set_state(100, 't');
  EXPECT_EQ(after(1).halt, Halt::kDebugger);

  const StoppedChild child;
  EXPECT_EQ(WaitsSource(open_on_real_procfs(child.pid())).read()->halt, Halt::kSignal);
}

TEST_F(WaitsSourceTest, SeesAFrozenV2Cgroup) {
  machine.tree.write("proc/100/cgroup", "0::/app\n");
  machine.tree.write("sys/fs/cgroup/app/cgroup.events", "populated 1\nfrozen 0\n");
  EXPECT_EQ(after(1).halt, Halt::kNone);
  machine.tree.write("sys/fs/cgroup/app/cgroup.events", "populated 1\nfrozen 1\n");
  EXPECT_EQ(after(1).halt, Halt::kFreezer);
}

TEST_F(WaitsSourceTest, AFrozenV1CgroupIsNotADisk) {
  machine.tree.write("proc/self/mountinfo",
                     "30 25 0:26 / /sys/fs/cgroup/freezer rw - cgroup cgroup rw,freezer\n");
  machine.tree.write("proc/100/cgroup", "6:freezer:/app\n");
  machine.tree.write("sys/fs/cgroup/freezer/app/freezer.state", "FROZEN\n");
  set_state(100, 'D');

  const WaitsReading reading = after(5);

  EXPECT_EQ(reading.halt, Halt::kFreezer);
  EXPECT_TRUE(reading.blocked.empty());
}

TEST_F(WaitsSourceTest, AThreadThatHasJustStoppedRunningNeedNotWaitForItsTurn) {
  for (int tid = 200; tid < 500; ++tid) spawn(tid, "writer");
  const auto ran = std::make_shared<RanThreads>();
  source.emplace(machine.open(100), ran);
  set_state(321, 'D');
  ASSERT_TRUE(after(2).blocked.empty());
  ran->note(std::nullopt, {321});
  EXPECT_EQ(after(1).blocked.size(), 1);
}

TEST_F(WaitsSourceTest, ABlockedThreadIsStillOnlyUntilItRuns) {
  spawn(200, "writer");
  machine.tree.write("proc/100/task/200/wchan", "rpc_wait_bit_killable");
  set_state(200, 'D');

  const BlockedThread thread = after(6).blocked.at(0);
  EXPECT_EQ(thread.name, "writer");
  EXPECT_EQ(thread.kernel_function, "rpc_wait_bit_killable");
  EXPECT_EQ(thread.still_for, 5s);

  machine.run(100, 200, 20us);
  set_state(200, 'D');
  EXPECT_EQ(after(1).blocked.at(0).still_for, 0s);
}

TEST_F(WaitsSourceTest, OneBlockedThreadLeadsToTheOthers) {
  for (int tid = 200; tid < 400; ++tid) {
    spawn(tid, "worker");
    if (tid >= 350) set_state(tid, 'D');
  }
  EXPECT_EQ(after(15).blocked.size(), 50U);
}

TEST_F(WaitsSourceTest, OnlyItsOwnListenersCount) {
  add_socket(7, 22, TcpSocket::kListening, 9, false);
  add_socket(8, 8080, TcpSocket::kListening, 100);

  const auto queues = *after(1).accept_queues;

  ASSERT_EQ(queues.size(), 1U);
  EXPECT_EQ(queues[0].port, 8080);
  EXPECT_EQ(queues[0].connections, 100);
}

TEST_F(WaitsSourceTest, AListenerBehindManyFilesIsFoundAndKept) {
  for (int file = 3; file < 5000; ++file) machine.tree.link(fmt::format("proc/100/fd/{}", file), "/data");
  add_socket(6000, 8080, TcpSocket::kListening, 3);
  EXPECT_TRUE(after(1).connections.failed_with(Reason::kFirstSample));
  for (int tick = 0; tick < 4; ++tick) EXPECT_EQ(after(1).accept_queues->size(), 1);
}

TEST_F(WaitsSourceTest, AnIdleServerNeedsNoScanOfItsThreads) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  for (int tid = 200; tid < 240; ++tid) {
    spawn(tid, "worker");
    add_socket(tid, 8080, TcpSocket::kEstablished, 0);
  }
  EXPECT_EQ(after(10).thread_scan, nullptr);
}

TEST_F(WaitsSourceTest, ScansAServerWhoseNewThreadsWaitForAPeer) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  after(10);
  for (int tid = 200; tid < 240; ++tid) {
    spawn(tid, "worker");
    machine.tree.write(fmt::format("proc/100/task/{}/wchan", tid), "wait_woken");
    add_socket(tid, 40000 + tid, TcpSocket::kEstablished, 0);
  }
  add_socket(500, 8080, TcpSocket::kEstablished, 80);
  add_socket(501, 8080, TcpSocket::kClosedByPeer, 1);

  const WaitsReading reading = after(4);

  ASSERT_NE(reading.thread_scan, nullptr);
  EXPECT_EQ(std::ranges::count(*reading.thread_scan, ThreadWait::On::kSocket, &ThreadWait::on), 40);
  EXPECT_EQ(reading.thread_scan->back().still_for, 3s);
  const ConnectionScan& connections = **reading.connections;
  EXPECT_EQ(connections.waiting.size(), 2U);
  EXPECT_EQ(connections.peers.at(0).address, "10.0.0.7:5432");
  EXPECT_EQ(connections.peers.at(0).connections.size(), 40U);
}

TEST_F(WaitsSourceTest, AQuietServersTableIsReadSeldom) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  after(10);
  std::set<std::chrono::nanoseconds> scans;
  for (int second = 0; second < 60; ++second) scans.insert((*after(1).connections)->at);
  EXPECT_EQ(scans.size(), 6U);
}

TEST_F(WaitsSourceTest, OfVeryManyDescriptorsASampleIsFollowed) {
  for (int inode = 9; inode < 9009; ++inode) add_line(inode, 8080, TcpSocket::kClosedByPeer, 1);
  table.insert(table.find('\n') + 1, "0: 0100007F:1F90 00000000:0000 0A 0:0 00:0 0 0 0 8 1\n");
  machine.tree.link("proc/100/fd/8", "socket:[8]");
  machine.tree.write("proc/100/net/tcp", table);

  const auto connections = *after(3).connections;

  EXPECT_TRUE(connections->is_sample);
  EXPECT_EQ(connections->waiting.size(), 3000U);
}

TEST_F(WaitsSourceTest, ATableThatCannotBeReadIsNoAllClear) {
  machine.tree.link("proc/100/fd/8", "socket:[8]");
  EXPECT_TRUE(after(1).connections.failed_with(Reason::kNotFound));
  machine.tree.write("proc/100/net/tcp", std::string(10'000, 'x'));
  EXPECT_TRUE(after(1).connections.failed_with(Reason::kMalformed));
}

TEST_F(WaitsSourceTest, NoticesAKernelThatNamesNoWait) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  for (int tid = 200; tid < 220; ++tid) {
    spawn(tid, "worker");
    set_state(tid, 'S');
    machine.tree.write(fmt::format("proc/100/task/{}/wchan", tid), "0");
  }
  EXPECT_TRUE(after(1).kernel_hides_waits);
  machine.tree.write("proc/100/task/200/wchan", "futex_wait");
  EXPECT_FALSE(after(20).kernel_hides_waits);
}

// This process is the server, its clients and their backend, on the kernel's own tables.
class OwnSockets : public testing::Test {
 protected:
  void SetUp() override {
    socklen_t size = sizeof address_;
    ASSERT_EQ(::bind(listener_.number(), generic(), size), 0);
    ASSERT_EQ(::listen(listener_.number(), 32), 0);
    ASSERT_EQ(::getsockname(listener_.number(), generic(), &size), 0);
  }

  static void await(const Descriptor& socket, short events) {
    pollfd awaited{.fd = socket.number(), .events = events};
    ASSERT_EQ(::poll(&awaited, 1, 60'000), 1);
  }

  Descriptor connect() {
    Descriptor client(::socket(AF_INET, SOCK_STREAM, 0));
    EXPECT_EQ(::connect(client.number(), generic(), sizeof address_), 0);
    await(listener_, POLLIN);
    return client;
  }

  Descriptor accept() const { return Descriptor(::accept(listener_.number(), nullptr, nullptr)); }

  static void send(const Descriptor& from, const Descriptor& to) {
    EXPECT_EQ(::write(from.number(), "GET", 3), 3);
    await(to, POLLIN);
  }

  ConnectionScan scan() {
    now_ += 1min;
    reader.read_accept_queues(now_);
    return **reader.read_connections(now_, false);
  }

  auto waiting(WaitingRequest::State state) {
    return std::ranges::count(scan().waiting, state, &WaitingRequest::state);
  }

  int port() const { return ntohs(address_.sin_port); }

  SocketReader reader{open_on_real_procfs(::getpid())};

 private:
  sockaddr* generic() { return reinterpret_cast<sockaddr*>(&address_); }

  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  Descriptor listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  std::chrono::nanoseconds now_{};
};

TEST_F(OwnSockets, CountsConnectionsThatAreNotAccepted) {
  const Descriptor client = connect();

  const auto queues = *reader.read_accept_queues(0s);

  ASSERT_EQ(queues.size(), 1U);
  EXPECT_EQ(queues[0].port, port());
  EXPECT_EQ(queues[0].connections, 1);
  scan();
  EXPECT_EQ(waiting(WaitingRequest::State::kUnread), 1);
}

TEST_F(OwnSockets, FollowsARequestUntilItsClientClosesOrResets) {
  for (const int resets : {0, 1}) {
    Descriptor client = connect();
    const Descriptor accepted = accept();
    send(client, accepted);
    EXPECT_EQ(waiting(WaitingRequest::State::kUnread), 0);
    EXPECT_EQ(waiting(WaitingRequest::State::kUnread), 1);

    const linger how{.l_onoff = resets};
    ASSERT_EQ(::setsockopt(client.number(), SOL_SOCKET, SO_LINGER, &how, sizeof how), 0);
    client = Descriptor();
    await(accepted, POLLRDHUP);
    EXPECT_EQ(waiting(WaitingRequest::State::kAbandoned), 0);
    EXPECT_EQ(waiting(WaitingRequest::State::kAbandoned), 1);
  }
  EXPECT_TRUE(scan().waiting.empty());
}

TEST_F(OwnSockets, SeesOnWhichConnectionsAPeerHasNeverAnswered) {
  std::vector<std::pair<Descriptor, Descriptor>> calls;
  for (int call = 0; call < 10; ++call) {
    Descriptor caller = connect();
    Descriptor peer = accept();
    send(caller, peer);
    if (call < 3) send(peer, caller);
    calls.emplace_back(std::move(caller), std::move(peer));
  }

  const Peer peer = scan().peers.at(0);

  EXPECT_EQ(peer.address, fmt::format("127.0.0.1:{}", port()));
  EXPECT_EQ(std::ranges::count(peer.connections, true, &OutgoingConnection::silent), 7);
}

TEST(TcpTable, WritesAddressesAsPeopleDo) {
  EXPECT_EQ(readable_address(fmt::format("{:016X}{:08X}{:08X}:0050", 0, htonl(0xffff), htonl(0x7f000001))),
            "127.0.0.1:80");
  EXPECT_EQ(readable_address(fmt::format("{:024X}{:08X}:0050", 0, htonl(1))), "[::1]:80");
  EXPECT_EQ(readable_address("7F:50"), "");
  EXPECT_FALSE(parse_tcp_socket("0: 0100007F:1F90 00000000:0000 0A"));
}

}  // namespace
}  // namespace jvmpulse
