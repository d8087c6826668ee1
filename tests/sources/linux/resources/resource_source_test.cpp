#include "sources/linux/resources/resource_source.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <string>

#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

class ResourceSourceTest : public NodeFixture {
 protected:
  ResourceSourceTest() {
    run_as("1000", "0000000000000000");
    machine.tree.write("proc/100/limits",
                       "Limit                     Soft Limit           Hard Limit           Units\n"
                       "Max processes             400                  unlimited            processes\n"
                       "Max open files            1024                 4096                 files\n");
  }

  void run_as(const std::string& uid, const std::string& capabilities) const {
    machine.tree.write("proc/100/status", "Uid:\t" + uid +
                                              "\t1\t1\t1\nRssAnon:\t  2048 kB\nVmSwap:\t 4 kB\n" +
                                              "Threads:\t30\nCapEff:\t" + capabilities + "\n");
  }
  ResourceReading read(Recheck::Time after = Recheck::kLongestWait) {
    machine.advance(after);
    return *source_.read();
  }
  CgroupMemory memory() { return read().cgroup->value_or(CgroupMemory{}); }
  ThreadAllowance threads() { return read().threads.value_or(ThreadAllowance{}); }

  ResourceSource source_{machine.open(100)};
};

TEST_F(ResourceSourceTest, ReadsARealNodesContainer) {
  place_in("0::/pod/app\n");
  copy_captured("pod", "pod");
  copy_captured("container", "pod/app");
  const CgroupMemory container = memory();
  EXPECT_EQ(container.working_set, 38858752 - 57344);
  EXPECT_EQ(container.anonymous, 37785600);
  EXPECT_EQ(container.page_cache, 57344);
  EXPECT_EQ(container.unreclaimable, 37785600 + 344064 + 307200 + 64 + 222608);
  EXPECT_EQ(container.limit, 209715200);
  EXPECT_EQ(container.swap, 0);
  EXPECT_EQ(container.oom_kills, 0);
  EXPECT_TRUE(container.pressure);
}

TEST_F(ResourceSourceTest, ATighterAncestorIsReadInPlaceOfTheContainer) {
  place_in("0::/pod/app\n");
  copy_captured("pod", "pod");
  copy_captured("container", "pod/app");
  read();
  write("pod/memory.max", "100000000\n");
  write("pod/memory.current", "90000000\n");
  write("pod/memory.stat", "anon 70000000\nfile 20000000\nshmem 5000000\ninactive_file 1000000\n");
  const CgroupMemory pod = memory();
  EXPECT_EQ(pod.limit, 100000000);
  EXPECT_EQ(pod.working_set, 89000000);
  EXPECT_EQ(pod.unreclaimable, 75000000);
  EXPECT_EQ(pod.page_cache, 15000000);
}

TEST_F(ResourceSourceTest, V1StatesTheLimitOfAncestorsThatCannotBeSeen) {
  mount_v1_beside_v2();
  place_in("4:memory:/app\n0::/\n");
  write("memory/app/memory.limit_in_bytes", "9223372036854771712\n");
  write("memory/app/memory.usage_in_bytes", "500\n");
  write("memory/app/memory.oom_control", "oom_kill_disable 0\noom_kill 3\n");
  const std::string stat = "rss 1\ntotal_cache 700\ntotal_rss 300\ntotal_swap 8\ntotal_inactive_file 600\n";
  write("memory/app/memory.stat", stat + "hierarchical_memory_limit 9223372036854771712\n");
  EXPECT_EQ(memory().limit, std::nullopt);

  write("memory/app/memory.stat", stat + "hierarchical_memory_limit 4096\n");
  const CgroupMemory container = memory();
  EXPECT_EQ(container.limit, 4096);
  EXPECT_EQ(container.working_set, 0) << "usage is approximate, and may be below the inactive pages";
  EXPECT_EQ(container.unreclaimable, 300);
  EXPECT_EQ(container.swap, 8);
  EXPECT_EQ(container.oom_kills, 3);
  EXPECT_FALSE(container.pressure);
}

TEST_F(ResourceSourceTest, TheMachinesMemoryIsNoContainers) {
  mount_v1_beside_v2();
  place_in("4:memory:/\n0::/\n");
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_FALSE(read().cgroup->has_value());
}

TEST_F(ResourceSourceTest, AHiddenOrDamagedCgroupIsAProblemThatLeavesTheRestStanding) {
  place_in("0::/../other\n");
  copy_captured("container", ".");
  EXPECT_TRUE(read().cgroup.failed_with(Reason::kCgroupNotVisible));
  EXPECT_EQ(threads().used, 30);

  place_in("0::/\n");
  write("memory.current", "lots\n");
  EXPECT_THAT(read().cgroup.problem().detail, testing::EndsWith("memory.current: not a number"));
}

TEST_F(ResourceSourceTest, TheThreadLimitWithTheLeastRoomBinds) {
  place_in("0::/pod/app\n");
  write("pod/app/pids.max", "500\n");
  write("pod/app/pids.current", "35\n");
  EXPECT_EQ(threads().limit, 400);
  EXPECT_EQ(threads().kind, ThreadAllowance::Limit::kRlimitNproc);

  write("pod/pids.max", "1000\n");
  write("pod/pids.current", "900\n");
  EXPECT_EQ(threads().limit, 1000);
  EXPECT_EQ(threads().used, 900);
  EXPECT_EQ(threads().kind, ThreadAllowance::Limit::kPidsMax);
}

TEST_F(ResourceSourceTest, RlimitNprocBindsNeitherRootNorTheCapable) {
  run_as("0", "0000000000000000");
  EXPECT_EQ(threads().limit, std::nullopt);
  run_as("1000", "0000000001000000");
  EXPECT_EQ(threads().limit, std::nullopt);
}

TEST_F(ResourceSourceTest, RlimitNprocBindsTheRootOfAUserNamespace) {
  machine.tree.write("proc/100/uid_map", "         0     100000      65536\n");
  for (const char* uid : {"0", "100000"}) {  // seen from within, and from outside
    run_as(uid, "000001ffffffffff");
    EXPECT_EQ(threads().limit, 400);
  }
}

TEST_F(ResourceSourceTest, ThreadsInHiddenProcessesMayHaveUsedUpRlimitNproc) {
  machine.tree.write("proc/loadavg", "0.10 0.20 0.30 1/300 4711\n");
  EXPECT_FALSE(threads().may_be_used_up_unseen);
  machine.tree.write("proc/loadavg", "0.10 0.20 0.30 1/900 4711\n");
  machine.advance(std::chrono::minutes(1));
  EXPECT_TRUE(threads().may_be_used_up_unseen);
}

TEST_F(ResourceSourceTest, MemoryHighBindsWhereItIsTheLeast) {
  place_in("0::/pod/app\n");
  copy_captured("pod", "pod");
  copy_captured("container", "pod/app");
  write("pod/app/memory.high", "300000000\n");
  EXPECT_EQ(memory().high, std::nullopt);
  write("pod/memory.high", "100000000\n");
  write("pod/memory.stat", "anon 70000000\n");
  const CgroupMemory pod = memory();
  EXPECT_EQ(pod.ceiling(), 100000000);
  EXPECT_EQ(pod.limit, 209715200);
  EXPECT_EQ(pod.anonymous, 70000000);
}

TEST_F(ResourceSourceTest, ReadsTheProcess) {
  machine.tree.write("proc/100/stat",
                     "100 (a) b) S 1 1 1 0 -1 0 900 0 77 0 5 0 0 0 20 0 2 0 100000 1000 0 0 0\n");
  const ResourceReading reading = read();
  EXPECT_EQ(reading.process.value_or(ProcessMemory{}).major_faults, 77);
  EXPECT_EQ(reading.process.value_or(ProcessMemory{}).anonymous, 2 << 20);
  EXPECT_EQ(reading.process.value_or(ProcessMemory{}).swapped, 4096);
}

TEST_F(ResourceSourceTest, ALongListOfDescriptorsIsListedLessOften) {
  machine.tree.remove("proc/100/fd");
  EXPECT_FALSE(read().file_descriptors);
  for (int number = 0; number < 3000; ++number)
    machine.tree.write("proc/100/fd/" + std::to_string(number), "");
  EXPECT_EQ(read().file_descriptors->limit, 1024);
  machine.tree.remove("proc/100/fd/7");
  EXPECT_EQ(read(std::chrono::seconds(5)).file_descriptors->used, 3000);
  EXPECT_EQ(read().file_descriptors->used, 2999);
}

TEST(ResourceSourceOnThisKernel, CountsItsOwnDescriptorsAgainstItsOwnLimit) {
  const auto process =
      std::make_shared<const Process>(std::move(*Process::open(*Host::open("/proc", "/sys"), ::getpid())));
  ResourceSource source(process);
  source.read();
  const Allowance before = *source.read()->file_descriptors;
  const Descriptor another(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  EXPECT_EQ(source.read()->file_descriptors->used, before.used + 1);
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  EXPECT_EQ(before.limit, static_cast<double>(limit.rlim_cur));
}

}  // namespace
}  // namespace jvmpulse
