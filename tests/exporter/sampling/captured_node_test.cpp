#include <fmt/format.h>

#include "collectors/cpu/entitlement_collector.h"
#include "exporter/views/metrics/metrics_page.h"
#include "tests/exporter/sampling/sampled_machine.h"
#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

// The whole sampler on the files of tests/data/node: cgroup v2, and the kubelet's layout.
class CapturedNode : public SampledMachine {
 protected:
  CapturedNode() {
    machine.start(100, {"java", "-Xlog:gc*", "-jar", "app.jar"});
    machine.tree.write("proc/100/mountinfo", captured("jvm.mountinfo"));
    machine.tree.write("proc/self/mountinfo", captured("daemonset.mountinfo"));
    machine.tree.write("sys/fs/cgroup/cpu.max", "10000 100000\n");  // jvmpulse's own
  }

  static std::string captured(const std::string& name) {
    return read_text(source_path("tests/data/node/" + name));
  }

  // With the node's cgroups and logs mounted, from a cgroup that is four levels down.
  void watch_as_daemonset() {
    machine.tree.write("proc/100/cgroup", fmt::format("0::/../../{}/{}\n", pod_slice_, scope_));
    machine.tree.append(
        "proc/self/mountinfo",
        fmt::format("424 247 0:26 /../../../.. {} ro - cgroup2 cgroup2 rw\n", machine.tree.path("host")));
    copy_captured_cgroup(machine.tree, "pod", pod);
    copy_captured_cgroup(machine.tree, "container", container);
    const std::string log = "log/pods/default_stdout_f34aef6c-d6ef-4045-b72e-56d9be14dd25/app/0.log";
    machine.tree.write(log, captured("cri.log"));
    machine.tree.link("log/containers/stdout_default_app-" + id_ + ".log", "/var/" + log);
    machine.tree.link("proc/100/fd/1", "pipe:[8469]");
    machine.tree.write("proc/100/root/etc/hostname", "stdout\n");
  }

  std::string page_after_ticks(int ticks) {
    for (; ticks > 0; --ticks) tick();
    return render_metrics_page(*snapshot);
  }

 private:
  const std::string id_ = "5ac9d043c434d9ee780271cc47e27b59b7e1829a7119ab76a59d24bd933dc2f6";
  const std::string scope_ = "cri-containerd-" + id_ + ".scope";
  const std::string pod_slice_ = "kubepods-burstable-podf34aef6c_d6ef_4045_b72e_56d9be14dd25.slice";

 protected:
  const std::string pod = "host/kubepods.slice/kubepods-burstable.slice/" + pod_slice_;
  const std::string container = pod + '/' + scope_;
};

TEST_F(CapturedNode, TheDaemonSetHasNamesLimitsAndPauses) {
  watch_as_daemonset();
  // Or it would be taken to be starting, and its log yet to come.
  for (const int tid : {101, 102}) machine.spawn(100, tid, "worker");
  machine.advance(std::chrono::minutes(1));
  const std::string page = page_after_ticks(3);
  for (const char* line :
       {R"(_service_info{target="app",service="stdout",namespace="default",pod="stdout",container="app"} 1)",
        R"(_entitlement_cores{target="app"} 0.3)", R"(_throttled_periods_total{target="app"} 233)",
        R"(_memory_limit_bytes{target="app"} 209715200)", R"(_working_set_bytes{target="app"} 38801408)",
        R"(_pause_source_info{target="app",source="stdout"} 1)",
        R"(_pause_seconds_count{target="app",kind="young"} 4)"}) {
    EXPECT_THAT(page, testing::HasSubstr(std::string(line) + '\n'));
  }
}

TEST_F(CapturedNode, TheDaemonSetLearnsOfAnOomKillFromThePodsCgroup) {
  watch_as_daemonset();
  page_after_ticks(2);
  machine.end(100);
  machine.tree.remove(container);
  machine.tree.write(pod + "/memory.events", "oom 1\noom_kill 2\noom_group_kill 1\n");
  EXPECT_THAT(page_after_ticks(2),
              testing::HasSubstr("_exits_total{target=\"app\",reason=\"oom_kill\"} 1\n"));
}

TEST_F(CapturedNode, ASidecarReadsTheJvmsCgroupThroughItsRoot) {
  const std::string seen = captured("jvm.cgroup-seen-by-sidecar");
  std::string_view lines = seen;
  machine.tree.write("proc/100/cgroup", std::string(next_line(lines)) + '\n');
  machine.tree.write("proc/100/mountinfo", std::string(lines));
  copy_captured_cgroup(machine.tree, "container", "proc/100/root/sys/fs/cgroup");
  page_after_ticks(2);
  EXPECT_EQ(value(kEntitlement), 0.3);
}

}  // namespace
}  // namespace jvmpulse
