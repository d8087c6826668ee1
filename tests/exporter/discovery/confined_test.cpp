#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "exporter/discovery/discovery.h"
#include "sources/hotspot/memory/jvm_memory.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/linux/cgroup/limits_source.h"
#include "sources/linux/proc/process_files.h"
#include "sources/linux/threads/thread_source.h"
#include "tests/support/fake_machine.h"

namespace jvmpulse {
namespace {

using namespace std::literals;

// Holds this thread to the modes of files, even as root.
class BoundByModes {
 public:
  BoundByModes() {
    ::syscall(SYS_capget, &header_, held_.data());
    auto fewer = held_;
    fewer[0].effective = 0;
    ::syscall(SYS_capset, &header_, fewer.data());
  }
  BoundByModes(const BoundByModes&) = delete;
  BoundByModes& operator=(const BoundByModes&) = delete;
  ~BoundByModes() { ::syscall(SYS_capset, &header_, held_.data()); }

 private:
  __user_cap_header_struct header_{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> held_{};
};

// jvmpulse with the DaemonSet's two capabilities, under a security module.
class ConfinedExporter : public testing::Test {
 protected:
  static constexpr const char* kRuntimeDefault = "cri-containerd.apparmor.d (enforce)\n";
  static constexpr const char* kContainerType = "system_u:system_r:container_t:s0:c1,c2";

  void confine(const std::string& label) {
    machine.tree.write("proc/self/attr/current", label);
    machine.tree.write("proc/self/status", "CapEff:\t0000000000080004\n");
    machine.tree.remove("proc/self/mountinfo");
    machine.tree.write("proc/1/maps", "");
    ::chmod(machine.tree.path("proc/1/maps").c_str(), 0);
    auto procfs = std::move(*Directory::open(machine.tree.path("proc")));
    Confinement confinement(procfs);
    host = std::make_shared<const Host>(Host{.procfs = std::move(procfs),
                                             .own_pid_namespace = true,
                                             .now = machine.clock(),
                                             .spare_descriptors = std::make_shared<std::atomic<int>>(0),
                                             .most_processes = 10,
                                             .confinement = std::move(confinement)});
  }

  // Of another uid, and with two threads.
  void start(int pid, const std::string& label, bool is_jvm, bool is_refused) {
    const std::string folder = "proc/" + std::to_string(pid) + '/';
    machine.start(pid, {"launcher"}, is_jvm);
    machine.spawn(pid, pid + 1, is_jvm ? "VM Thread" : "worker");
    machine.run(pid, pid, 1s);
    const auto write_status = [&](const std::string& name, const std::string& comm) {
      const std::string rest = "\nState:\tS\nUid:\t7\t7\nGid:\t7\t7\nVmSize:\t8 kB\nThreads:\t2\n";
      machine.tree.write(folder + name, "Name:\t" + comm + rest);
    };
    write_status("status", "launcher");
    for (const auto& [tid, thread] : machine.threads(pid))
      write_status("task/" + std::to_string(tid) + "/status", thread.name);
    machine.tree.write(folder + "schedstat", "1000000000 0 1\n");
    machine.tree.write(folder + "attr/current", label);
    if (is_refused) ::chmod(machine.tree.path(folder + "maps").c_str(), 0);
  }

  void watch_guarded_files_of(int pid) const {
    for (const std::string& name : {"stat"s, "attr/current"s, "task/" + std::to_string(pid + 1) + "/stat"}) {
      const std::string path = machine.tree.path("proc/" + std::to_string(pid) + '/' + name);
      ASSERT_GE(::inotify_add_watch(openings.number(), path.c_str(), IN_OPEN), 0);
    }
  }
  bool was_one_opened() const {
    std::array<char, 4096> events{};
    return ::read(openings.number(), events.data(), events.size()) > 0;
  }

  void place_in_container(int pid) const {
    machine.tree.write("proc/" + std::to_string(pid) + "/cgroup",
                       "0::/../cri-containerd-" + std::string(64, 'a') + ".scope\n");
  }

  Problem refusal_of(int pid) const {
    return explain_refusal(*Process::open(host, pid), {.reason = Reason::kPermissionDenied});
  }

  BoundByModes bound;
  FakeMachine machine;
  Descriptor openings{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::shared_ptr<const Host> host;
};

TEST_F(ConfinedExporter, OpensNothingThatAppArmorWouldLogOnceAJvmIsFound) {
  const int jvm = ::getpid();  // for a CPU clock that answers
  const int daemon = jvm + 10;
  confine(kRuntimeDefault);
  start(daemon, "unconfined\n", false, true);
  watch_guarded_files_of(daemon);
  start(jvm, "unconfined\n", true, true);
  Discovery discovery(host, 1s);
  const auto config = std::make_shared<const Config>();
  const auto targets = discovery.survey(config, {}).targets;
  ASSERT_EQ(targets.size(), 1U);
  const auto process = targets[0].process;
  EXPECT_EQ(process->vm, Vm::kHotSpot);
  EXPECT_EQ(process->started, 1000s);

  watch_guarded_files_of(jvm);
  ThreadSource threads(process, std::make_shared<CpuClock>());
  for (int tick = 0; tick < 50; ++tick) {
    EXPECT_EQ(discovery.survey(config, {}).targets.size(), 1U);
    EXPECT_TRUE(process->read_stat());
    EXPECT_TRUE(threads.read());
  }
  EXPECT_TRUE(open_perf_file(*process).failed_with(Reason::kAppArmorForbids));
  EXPECT_TRUE(LimitsSource(process).read()->cgroup.failed_with(Reason::kAppArmorForbids));
  machine.tree.write("proc/sys/kernel/yama/ptrace_scope", "1\n");
  EXPECT_TRUE(hotspot::JvmMemory::open(*process).failed_with(Reason::kAppArmorForbids));
  EXPECT_FALSE(was_one_opened());
  machine.end(jvm);
  EXPECT_TRUE(process->read_stat().failed_with(Reason::kProcessGone));
}

TEST_F(ConfinedExporter, FindsByItsLibrariesAJvmWhoseThreadsHaveNoNames) {
  confine(kRuntimeDefault);
  start(100, kRuntimeDefault, true, false);
  place_in_container(100);
  machine.tree.write("proc/100/task/101/status", "Name:\tlauncher\nState:\tS\nThreads:\t2\n");
  const auto targets = Discovery(host, 1s).survey(std::make_shared<const Config>(), {}).targets;
  ASSERT_EQ(targets.size(), 1U);
  EXPECT_FALSE(targets[0].process->is_closed_by_apparmor());
}

TEST_F(ConfinedExporter, AsksOnceAboutAContainerUnderAnotherProfile) {
  confine(kRuntimeDefault);
  start(100, "proxy (enforce)\n", false, true);
  place_in_container(100);
  Discovery discovery(host, 1s);
  const auto config = std::make_shared<const Config>();
  for (int threads = 3; threads < 6; ++threads) {
    machine.tree.write("proc/100/status",
                       "Name:\tlauncher\nState:\tS\nVmSize:\t8 kB\nThreads:\t" + std::to_string(threads));
    EXPECT_TRUE(discovery.survey(config, {}).targets.empty());
    ::chmod(machine.tree.path("proc/100/maps").c_str(), 0444);  // so that another try would show
    watch_guarded_files_of(100);
  }
  EXPECT_FALSE(was_one_opened());
}

TEST_F(ConfinedExporter, BlamesSelinuxForAnotherContextOnly) {
  confine(std::string(kContainerType) + '\0');
  start(100, "system_u:system_r:container_t:s0:c3,c4", true, true);
  start(200, kContainerType, true, true);
  EXPECT_EQ(refusal_of(100).reason, Reason::kSelinuxForbids);
  EXPECT_THAT(refusal_of(100).detail, testing::HasSubstr("container_t:s0:c3,c4"));
  EXPECT_EQ(refusal_of(200).reason, Reason::kPermissionDenied);
}

TEST_F(ConfinedExporter, AdvisesNoCapabilityOrTypeThatItHas) {
  confine("system_u:system_r:control_t:s0");
  start(100, kContainerType, true, true);
  EXPECT_EQ(refusal_of(100).reason, Reason::kPermissionDenied);
  EXPECT_THAT(refusal_of(100).remedy, testing::HasSubstr("already"));
}

TEST_F(ConfinedExporter, WithoutCapabilitiesTheUidComesFirst) {
  confine(kContainerType);
  machine.tree.write("proc/self/status", "CapEff:\t0\n");
  start(100, "system_u:system_r:container_t:s0:c3,c4", true, true);
  EXPECT_EQ(refusal_of(100).reason, Reason::kOtherUid);
}

}  // namespace
}  // namespace jvmpulse
