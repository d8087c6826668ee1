#include "sources/linux/waits/waits_source.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

#include "sources/linux/sockets/tcp_table.h"
#include "tests/support/fake_machine.h"
#include "tests/support/stopped_child.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class HealthSourceTest : public testing::Test {
 protected:
  HealthSourceTest() {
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

  void add_socket(int inode, int port, int state, int received, bool own = true) {
    if (own) machine.tree.link(fmt::format("proc/100/fd/{}", inode), fmt::format("socket:[{}]", inode));
    table += fmt::format("0: 0100007F:{:04X} {:08X}:1538 {:02X} 00000000:{:08X} 00:0 0 0 0 {} 1\n", port,
                         htonl(0x0a000007), state, received, inode);
    machine.tree.write("proc/100/net/tcp", table);
  }

  FakeMachine machine;
  std::optional<WaitsSource> source;
  std::string table = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt uid\n";
};

std::shared_ptr<const Process> open_on_real_procfs(int pid) {
  return std::make_shared<const Process>(std::move(*Process::open(*Host::open("/proc", "/sys"), pid)));
}

TEST_F(HealthSourceTest, TellsAStopFromADebugger) {
  EXPECT_EQ(after(1).halt, Halt::kNone);
  set_state(100, 't');
  EXPECT_EQ(after(1).halt, Halt::kDebugger);

  const StoppedChild child;
  EXPECT_EQ(WaitsSource(open_on_real_procfs(child.pid())).read()->halt, Halt::kSignal);
}

TEST_F(HealthSourceTest, SeesAFrozenV2Cgroup) {
  machine.tree.write("proc/100/cgroup", "0::/app\n");
  machine.tree.write("sys/fs/cgroup/app/cgroup.events", "populated 1\nfrozen 0\n");
  EXPECT_EQ(after(1).halt, Halt::kNone);
  machine.tree.write("sys/fs/cgroup/app/cgroup.events", "populated 1\nfrozen 1\n");
  EXPECT_EQ(after(1).halt, Halt::kFreezer);
}

TEST_F(HealthSourceTest, AFrozenV1CgroupIsNotADisk) {
  machine.tree.write("proc/self/mountinfo",
                     "30 25 0:26 / /sys/fs/cgroup/freezer rw - cgroup cgroup rw,freezer\n");
  machine.tree.write("proc/100/cgroup", "6:freezer:/app\n");
  machine.tree.write("sys/fs/cgroup/freezer/app/freezer.state", "FROZEN\n");
  set_state(100, 'D');

  const WaitsReading reading = after(5);

  EXPECT_EQ(reading.halt, Halt::kFreezer);
  EXPECT_TRUE(reading.blocked.empty());
}

TEST_F(HealthSourceTest, ABlockedThreadIsStillOnlyUntilItRuns) {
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

TEST_F(HealthSourceTest, OneBlockedThreadLeadsToTheOthers) {
  for (int tid = 200; tid < 400; ++tid) {
    spawn(tid, "worker");
    if (tid >= 350) set_state(tid, 'D');
  }
  EXPECT_EQ(after(15).blocked.size(), 50U);
}

TEST_F(HealthSourceTest, OnlyItsOwnListenersCount) {
  add_socket(7, 22, TcpSocket::kListening, 9, false);
  add_socket(8, 8080, TcpSocket::kListening, 100);

  const auto queues = *after(1).accept_queues;

  ASSERT_EQ(queues.size(), 1U);
  EXPECT_EQ(queues[0].port, 8080);
  EXPECT_EQ(queues[0].connections, 100);
}

TEST_F(HealthSourceTest, AnIdleServerNeedsNoCloseLook) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  for (int tid = 200; tid < 240; ++tid) {
    spawn(tid, "worker");
    add_socket(tid, 8080, TcpSocket::kEstablished, 0);
  }
  EXPECT_EQ(after(10).full_scan, nullptr);
}

TEST_F(HealthSourceTest, LooksCloselyAtAServerWhoseNewThreadsWaitForAPeer) {
  add_socket(8, 8080, TcpSocket::kListening, 0);
  after(10);
  for (int tid = 200; tid < 240; ++tid) {
    spawn(tid, "worker");
    machine.tree.write(fmt::format("proc/100/task/{}/wchan", tid), "wait_woken");
    add_socket(tid, 40000 + tid, TcpSocket::kEstablished, 0);
  }
  add_socket(500, 8080, TcpSocket::kEstablished, 80);
  add_socket(501, 8080, TcpSocket::kClosedByPeer, 1);

  const auto look = after(4).full_scan;

  ASSERT_NE(look, nullptr);
  EXPECT_EQ(std::ranges::count(look->threads, true, &ThreadWait::on_socket), 40);
  EXPECT_EQ(look->threads.back().still_for, 3s);
  EXPECT_EQ(look->unread_requests, 1);
  EXPECT_EQ(look->busiest_peer->address, "10.0.0.7:5432");
  EXPECT_EQ(look->busiest_peer->connections, 40);
}

TEST(HealthSourceOnProcfs, CountsConnectionsThatAreNotAccepted) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const Descriptor listener(::socket(AF_INET, SOCK_STREAM, 0));
  ASSERT_EQ(::bind(listener.number(), generic, size), 0);
  ASSERT_EQ(::listen(listener.number(), 8), 0);
  ASSERT_EQ(::getsockname(listener.number(), generic, &size), 0);
  const Descriptor client(::socket(AF_INET, SOCK_STREAM, 0));
  ASSERT_EQ(::connect(client.number(), generic, size), 0);
  pollfd queued{.fd = listener.number(), .events = POLLIN};
  ASSERT_EQ(::poll(&queued, 1, 60'000), 1);

  const auto queues = *WaitsSource(open_on_real_procfs(::getpid())).read()->accept_queues;

  ASSERT_EQ(queues.size(), 1U);
  EXPECT_EQ(queues[0].port, ntohs(address.sin_port));
  EXPECT_EQ(queues[0].connections, 1);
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
