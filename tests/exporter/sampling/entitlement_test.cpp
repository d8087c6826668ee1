#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/cpu/throttling.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

class EntitlementTest : public SampledMachine {
 protected:
  EntitlementTest() { start_shop(); }

  void place_in(const std::string& membership) { machine.tree.write("proc/100/cgroup", membership); }
  void write(const std::string& name, const std::string& text) {
    machine.tree.write("sys/fs/cgroup/" + name, text);
  }
  void mount_v1_and_v2() {
    machine.tree.write("proc/self/mountinfo",
                       "30 25 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
                       "31 25 0:27 / /sys/fs/cgroup/cpuacct rw - cgroup cgroup rw,cpuacct\n"
                       "32 25 0:28 / /sys/fs/cgroup/my\\040cpu rw shared:9 - cgroup cgroup rw,cpu\n"
                       "33 25 0:29 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n");
  }
  void expect_entitlement(double cores, std::string_view limit) {
    tick();
    EXPECT_THAT(value(kEntitlement), is_about(cores));
    EXPECT_EQ(value(kEntitlementBinding, {limit}), 1) << limit;
  }
};

TEST_F(EntitlementTest, AParentsQuotaBindsAndAnEditIsPickedUp) {
  place_in("0::/pod/app\n");
  write("pod/app/cpu.max", "max 100000\n");
  write("pod/app/cpuset.cpus.effective", "0-3\n");
  write("pod/app/cpu.stat", "nr_periods 0\nnr_throttled 0\nthrottled_usec 0\n");
  write("pod/cpu.max", "150000 100000\n");
  write("pod/cpu.stat", "nr_periods 10\nnr_throttled 2\nthrottled_usec 500000\n");
  expect_entitlement(1.5, "quota");

  write("pod/cpu.max", "50000 100000\n");
  write("pod/cpu.stat", "nr_periods 20\nnr_throttled 6\nthrottled_usec 750000\n");
  expect_entitlement(0.5, "quota");
  EXPECT_EQ(value(kCgroupThrottledSeconds), 0.75);
  EXPECT_THAT(value(kCgroupThrottledShare), is_about(0.4));
  EXPECT_EQ(value(kEntitledSeconds), 0.5);

  write("pod/app/cpu.max", "25000 100000\n");
  expect_entitlement(0.25, "quota");
  EXPECT_EQ(value(kCgroupThrottledSeconds), 0.75)
      << "the counters are another cgroup's now, and must not fall";
}

TEST_F(EntitlementTest, ASidecarReadsUnderTheJvmsRootAndNeverItsOwnLimit) {
  place_in("0::/../x.scope\n");
  write("cpu.max", "10000 100000\n");
  tick();
  tick();
  EXPECT_EQ(reason("entitlement"), "cgroup_not_visible");
  EXPECT_EQ(value(kEntitlement), std::nullopt);
  EXPECT_EQ(value(kProcessCpuUtilization), std::nullopt);
  EXPECT_EQ(value(kProcessCpuUsage), 0);

  machine.tree.write("proc/100/mountinfo", "40 35 0:26 /../x.scope /sys/fs/cgroup ro - cgroup2 cgroup rw\n");
  machine.tree.write("proc/100/root/sys/fs/cgroup/cpu.max", "200000 100000\n");
  machine.advance(std::chrono::seconds(10));
  expect_entitlement(2, "quota");
}

TEST_F(EntitlementTest, EachControllerOfAHybridIsFoundInItsOwnHierarchy) {
  mount_v1_and_v2();
  place_in("4:cpuset:/pinned\n3:cpuacct:/counted\n2:cpu:/limited\n0::/service\n");
  write("my cpu/limited/cpu.cfs_quota_us", "75000\n");
  write("my cpu/limited/cpu.cfs_period_us", "50000\n");
  write("my cpu/limited/cpu.stat", "nr_periods 5\nnr_throttled 1\nthrottled_time 2000000000\n");
  write("cpuset/pinned/cpuset.effective_cpus", "0,2-3\n");
  write("unified/service/cpu.max", "1000 100000\n");
  write("unified/service/cpu.pressure", "some avg10=0.00 avg60=0.00 avg300=0.00 total=3000000\n");
  expect_entitlement(1.5, "quota");
  EXPECT_EQ(value(kCgroupThrottledSeconds), 2);
  EXPECT_EQ(value(kCgroupPressure, {"some"}), 3);

  write("my cpu/limited/cpu.cfs_quota_us", "-1\n");
  expect_entitlement(3, "cpuset");
  EXPECT_EQ(value(kCpuLimit, {"quota"}), std::nullopt);
}

TEST_F(EntitlementTest, AV1ContainerSeesOnlyItsOwnCgroupAtTheMountPoint) {
  machine.tree.write("proc/self/mountinfo",
                     "32 25 0:28 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
  place_in("2:cpu,cpuacct:/docker/abc\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  expect_entitlement(0.5, "quota");
}

TEST_F(EntitlementTest, AWeightIsNoLimit) {
  place_in("0::/app\n");
  write("app/cpu.weight", "20\n");
  write("app/cpu.max", "max 100000\n");
  expect_entitlement(4, "affinity");
}

TEST_F(EntitlementTest, AffinityTheHypervisorAndAnOverrideEachBind) {
  machine.tree.write("proc/ppc64/lparcfg",
                     "partition_entitled_capacity=250\nshared_processor_mode=1\ncapped=1\n");
  expect_entitlement(2.5, "hypervisor");
  machine.tree.write("proc/100/status", "Cpus_allowed_list:\t1,3\n");
  expect_entitlement(2, "affinity");
  configure("entitlement.hypervisor-cores: 1.25");
  expect_entitlement(1.25, "hypervisor");
  configure("entitlement.cores: 3");
  machine.tree.remove("proc/ppc64");
  expect_entitlement(3, "override");
}

TEST(ContainerIdentity, IsReadFromEachRuntimesPath) {
  const std::string id(64, 'a');
  const std::string uid = "0a1b2c3d-0000-4000-8000-00000000000a";
  const std::string slice = "kubepods-burstable-pod0a1b2c3d_0000_4000_8000_00000000000a.slice";
  const std::vector<std::string> paths{"/kubepods/burstable/pod" + uid + "/" + id,
                                       "/kubepods.slice/" + slice + "/cri-containerd-" + id + ".scope",
                                       "/../../" + slice + "/crio-" + id + ".scope/container",
                                       "/" + slice + "/docker-" + id + ".scope",
                                       "/system.slice/containerd.service/" + slice + ":cri-containerd:" + id};
  for (const std::string& path : paths) {
    const ContainerIdentity identity = parse_container_identity("0::" + path + "\n");
    EXPECT_EQ(identity.pod_uid, uid) << path;
    EXPECT_EQ(identity.container_id, id) << path;
  }
  EXPECT_EQ(parse_container_identity("0::/system.slice/podman.service\n").pod_uid, "");
}

}  // namespace
}  // namespace jvmpulse
