#include "sources/linux/cgroup/limits_source.h"

#include <string>

#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

class LimitsSourceTest : public NodeFixture {
 protected:
  Result<CgroupCpu> read() const { return LimitsSource(machine.open(100)).read()->cgroup; }

  // As a DaemonSet four levels down sees a privileged pod, which has the node's whole hierarchy mounted.
  void run_privileged(const std::string& path) const {
    place_in("0::" + path + "\n");
    machine.tree.write("proc/100/mountinfo",
                       "424 423 0:26 /../../../.. /sys/fs/cgroup rw - cgroup2 cgroup rw\n");
  }
  void write_on_node(const std::string& name, const std::string& text) const {
    machine.tree.write("proc/100/root/sys/fs/cgroup/" + name, text);
  }

  const std::string pressure_ = "some avg10=0.00 avg60=0.00 avg300=0.00 total=3000000\n";
};

TEST_F(LimitsSourceTest, TheRootsPressureIsTheMachinesAndIsLeftOut) {
  mount_v1_beside_v2();
  place_in("2:cpu:/limited\n0::/\n");
  write("cpu/limited/cpu.cfs_quota_us", "-1\n");
  write("unified/cpu.pressure", pressure_);
  EXPECT_FALSE(read()->pressure);
}

TEST_F(LimitsSourceTest, AContainerAtTheTopOfItsMountHasItsOwnPressure) {
  copy_captured("container", ".");
  EXPECT_EQ(read()->pressure.value_or(Pressure{}).some, std::chrono::microseconds(22356702));
  EXPECT_EQ(read()->quota_cores, 0.3);
}

TEST_F(LimitsSourceTest, APrivilegedPodIsFoundBelowAncestorsThatHaveNoName) {
  const std::string container = "kubepods-burstable-pod14d5b8d0.slice/cri-containerd-4f2fe54b.scope";
  run_privileged("/../../" + container);
  write_on_node("cpu.stat", "usage_usec 1\n");
  write_on_node("system.slice/shop.service/cpu.max", "10000 100000\n");
  write_on_node("kubepods.slice/kubepods-burstable.slice/" + container + "/cpu.max", "60000 100000\n");
  EXPECT_EQ(read()->quota_cores, 0.6);

  write_on_node("kubepods.slice/cpu.max", "50000 100000\n");
  EXPECT_EQ(read()->quota_cores, 0.5);
}

TEST_F(LimitsSourceTest, AmongNamesakesOnlyTheCgroupThatListsTheProcessCounts) {
  run_privileged("/../../../app");
  write_on_node("one/app/cpu.max", "10000 100000\n");
  write_on_node("one/app/cgroup.procs", "1000\n");
  write_on_node("two/app/cpu.max", "20000 100000\n");
  EXPECT_TRUE(read().failed_with(Reason::kCgroupNotVisible));

  write_on_node("two/app/cgroup.procs", "7\n100\n");
  EXPECT_EQ(read()->quota_cores, 0.2);
}

TEST_F(LimitsSourceTest, AServiceOfTheNodeIsFoundFromTheSameMount) {
  run_privileged("/../../../../system.slice/shop.service");
  write_on_node("system.slice/shop.service/cpu.max", "10000 100000\n");
  EXPECT_EQ(read()->quota_cores, 0.1);
}

}  // namespace
}  // namespace jvmpulse
