#include <fmt/format.h>

#include <filesystem>

#include "collectors/info/target_info_collector.h"
#include "exporter/discovery/pod_names.h"
#include "exporter/discovery/service_name.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

class Names : public SampledMachine {
 protected:
  using Pids = std::map<std::string, int>;
  using Texts = std::vector<std::string>;

  static constexpr std::string_view kUid = "f34aef6c-d6ef-4045-b72e-56d9be14dd25";

  void write(int pid, const std::string& name, const std::string& text) const {
    machine.tree.write(fmt::format("proc/{}/{}", pid, name), text);
  }
  void set_environment(int pid, const Texts& settings) const {
    write(pid, "environ", fmt::format("{}", fmt::join(settings, std::string(1, '\0'))));
  }

  // Each start has a container id of its own.
  void start_in_pod(int pid, const std::string& pod) {
    machine.start(pid, {"java", "-jar", "app.jar"});
    write(pid, "cgroup", fmt::format("0::/../cri-containerd-{:064}.scope\n", pid));
    write(pid, "mountinfo",
          fmt::format("344 333 254:0 /var/lib/kubelet/pods/{}/containers/web/b0baca26 /dev/termination-log "
                      "rw - ext4 /dev/vda rw\n",
                      kUid));
    set_environment(pid, {"HOSTNAME=" + pod});
  }

  Texts labels() const {
    const Report& report = report_with(kTargetServiceInfo);
    const auto values = report.labels_of(*samples_in(report, kTargetServiceInfo).at(0));
    return {values.begin(), values.begin() + 4};
  }

  Pids after_a_tick() {
    tick();
    return targets();
  }

  Pids seen_by_a_new_jvmpulse(const std::string& yaml = "") {
    snapshot = Sampler(config_of(yaml), machine.clock(), patience).tick();
    return targets();
  }
};

TEST_F(Names, APodIsNamedByTheNodesLogs) {
  start_in_pod(100, "a-hostname-of-its-own");
  machine.tree.write(fmt::format("log/pods/sales_shop-7d9f8b6c5d-x7k2p_{}/web/0.log", kUid), "");
  tick();
  EXPECT_EQ(labels(), (Texts{"shop", "sales", "shop-7d9f8b6c5d-x7k2p", "web"}));
}

TEST_F(Names, AContainersIdIsEnough) {
  start_in_pod(100, "other");
  write(100, "mountinfo", "");
  machine.tree.write(fmt::format("log/containers/kafka-0_queues_the-broker-{:064}.log", 100), "");
  tick();
  EXPECT_EQ(labels(), (Texts{"kafka", "queues", "kafka-0", "the-broker"}));
}

TEST_F(Names, WithoutTheLogsAPodIsNamedFromInside) {
  start_in_pod(100, "agent-x7k2p");
  write(100, "root/run/secrets/kubernetes.io/serviceaccount/namespace", "sales\n");
  machine.tree.link("proc/100/root/var/run", "/run");
  tick();
  EXPECT_EQ(labels(), (Texts{"agent", "sales", "agent-x7k2p", "web"}));
}

TEST_F(Names, ASidecarIsGivenItsPod) {
  start_in_pod(100, "node-7");
  write(100, "../self/environ", fmt::format("JVMPULSE_POD_NAME=shop-0{}JVMPULSE_POD_NAMESPACE=sales", '\0'));
  tick();
  EXPECT_EQ(labels(), (Texts{"shop", "sales", "shop-0", "web"}));
}

TEST_F(Names, AServiceIsNamedByWhatNamesItBest) {
  const auto service = [&](const Texts& options, const Texts& environment, const std::string& cgroup) {
    Texts words{"java"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), {"org.apache.catalina.startup.Bootstrap", "start"});
    machine.start(100, words);
    set_environment(100, environment);
    write(100, "cgroup", "0::" + cgroup + "\n");
    EXPECT_EQ(seen_by_a_new_jvmpulse(), (Pids{{"Bootstrap", 100}}));
    return labels().front();
  };
  const std::string unit = "/system.slice/web\\x2dshop.service";
  EXPECT_EQ(service({"-Dotel.service.name=a"}, {"OTEL_SERVICE_NAME=b"}, unit), "a");
  EXPECT_EQ(service({"-Dspring.application.name=c"}, {"OTEL_SERVICE_NAME=b"}, unit), "b");
  EXPECT_EQ(service({}, {"OTEL_RESOURCE_ATTRIBUTES=key=Hunter2,service.name=d,x=y"}, unit), "d");
  EXPECT_EQ(service({}, {"JAVA_TOOL_OPTIONS=-Dspring.application.name=c"}, unit), "c");
  EXPECT_EQ(service({}, {"HOSTNAME=laptop"}, unit), "web-shop");
  EXPECT_EQ(service({}, {}, "/system.slice/cron.service"), "tomcat");
  EXPECT_EQ(service({}, {}, "/user.slice/user@1000.service/app.slice/terminal.scope"), "tomcat");
  EXPECT_EQ(launcher_name("/usr/share/jetty9/start.jar", {}), "jetty");
  EXPECT_EQ(launcher_name("start.jar", {}), "");
}

TEST(PodName, LosesWhatItsControllerAdded) {
  for (const auto* pod : {"my-shop-7d9f8b6c5d-x7k2p", "my-shop-12", "my-shop-nmkwf", "my-shop-29012345-x7k2p",
                          "my-shop-12-x7k2p", "my-shop"})
    EXPECT_EQ(split_pod_name(pod).workload, "my-shop") << pod;
  EXPECT_EQ(split_pod_name("order-store").workload, "order-store");
}

TEST(PodName, IsTheSameForEachPodOfALongDeployment) {
  for (std::size_t length = 44; length <= 63; ++length) {
    const std::string name = ("order-fulfilment-" + std::string(50, 'e')).substr(0, length);
    for (const auto& [hash, ending] : {std::pair("7d9f8b6c5d", "x7k2p"), {"55c8d9b7f", "24567"}}) {
      const std::string pod = (name + '-' + hash + '-').substr(0, 58) + ending;
      EXPECT_EQ(split_pod_name(pod).workload, name.substr(0, 58)) << pod;
      EXPECT_EQ(split_pod_name(pod).replica, ending) << pod;
    }
  }
  EXPECT_EQ(split_pod_name("shop-12-7d9f8b6c5d-x7k2p").workload, "shop-12");
}

TEST_F(Names, AnUnpackedSpringBootApplicationIsNamedByItsManifest) {
  const std::string launcher = "org.springframework.boot.loader.launch.JarLauncher";
  machine.start(100, {"java", launcher});
  write(100, "root/META-INF/MANIFEST.MF",
        "Implementation-Title: shop\r\nStart-Class: com.acme.ShopApplication\r\n");
  machine.start(200, {"java", "-cp", "/etc/app:/opt/app", launcher});
  write(200, "root/opt/app/META-INF/MANIFEST.MF",
        "Implementation-Title: Our till\r\nStart-Class: com.acme.Till\r\n Application\r\n");
  machine.start(300, {"java", launcher});
  EXPECT_EQ(after_a_tick(), (Pids{{"shop", 100}, {"TillApplication", 200}, {"JarLauncher", 300}}));
}

TEST_F(Names, WhenJvmpulseRestartsNoNamePassesToAnotherJvm) {
  for (const auto* style : {"target.names: command", "target.names: service"}) {
    configure(style);
    std::map<std::string, int> bearers;
    const auto expect_none_passed = [&](const Pids& names) {
      for (const auto& [name, pid] : names)
        EXPECT_EQ(bearers.try_emplace(name, pid).first->second, pid) << name;
    };
    // The last two are twins.
    for (const auto& [pid, site] :
         {std::pair(400, "-Dsite=z"), {300, "-Dsite=m"}, {200, "-Dsite=a"}, {100, "-Dsite=a"}}) {
      machine.start(pid, {"java", site, "Shop"});
      expect_none_passed(after_a_tick());
      const Pids anew = seen_by_a_new_jvmpulse(style);
      expect_none_passed(anew);
      EXPECT_EQ(anew, seen_by_a_new_jvmpulse(style));
    }
    for (const int pid : {100, 200, 300, 400}) machine.end(pid);
    tick();
    tick(std::chrono::hours(2));
  }
}

TEST_F(Names, ALaterJvmDoesNotGetANameThatOneOfTwoMayHaveHad) {
  machine.start(100, {"java", "Shop", "east"});
  machine.start(200, {"java", "Shop", "west"});
  tick();
  machine.start(300, {"java", "Shop", "north"});
  EXPECT_THAT(after_a_tick(),
              testing::AllOf(testing::SizeIs(3),
                             testing::Each(testing::Key(testing::MatchesRegex("Shop-[0-9a-f]{4}")))));
}

TEST_F(Names, AnotherJvmDoesNotContinueTheSeriesOfOneThatIsDown) {
  machine.start(100, {"java", "-Dsite=a", "Api"});
  tick();
  machine.end(100);
  tick();
  machine.start(200, {"java", "-Dsite=b", "Api"});
  EXPECT_EQ(after_a_tick(), (Pids{{"Api-2", 200}}));
  machine.start(300, {"java", "-Dsite=a", "Api"});
  EXPECT_EQ(after_a_tick(), (Pids{{"Api", 300}, {"Api-2", 200}}));
  machine.end(300);
  tick();
  EXPECT_EQ(after_a_tick(), (Pids{{"Api-2", 200}}));
}

TEST_F(Names, TuningAndUpgradesKeepTheName) {
  machine.start(100, {"/jdk17/bin/java", "-Xmx1g", "-jar", "api-1.4.jar"});
  tick();
  machine.end(100);
  machine.start(200, {"/jdk21/bin/java", "-Xmx2g", "-XX:+UseZGC", "-jar", "api-1.5.2.jar"});
  EXPECT_EQ(after_a_tick(), (Pids{{"api", 200}}));
}

TEST_F(Names, AfterAnOverlappingRestartTheNewJvmTakesTheName) {
  machine.start(100, {"java", "-jar", "api.jar"});
  tick();
  for (int pid = 200; pid < 500; pid += 100) {
    machine.start(pid, {"java", "-jar", "api.jar"});
    EXPECT_EQ(after_a_tick(), (Pids{{"api", pid - 100}, {"api-2", pid}}));
    machine.end(pid - 100);
    tick();
    EXPECT_EQ(after_a_tick(), (Pids{{"api", pid}}));
  }
}

TEST_F(Names, ATwinDoesNotTakeTheNameOfTheOther) {
  tick();
  machine.start(100, {"java", "Worker"});
  machine.start(200, {"java", "Worker"});
  tick();
  machine.end(100);
  tick();
  EXPECT_EQ(after_a_tick(), (Pids{{"Worker-2", 200}}));
}

TEST_F(Names, AContainerKeepsItsNameThroughARestartAndHandsItOnInARollout) {
  start_in_pod(100, "shop-7d9f8b6c5d-zzzzz");
  write(100, "root/etc/hostname", "");
  const auto created = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  tick();
  machine.end(100);
  start_in_pod(200, "shop-7d9f8b6c5d-bbbbb");
  write(200, "root/etc/hostname", "");
  EXPECT_EQ(after_a_tick(), (Pids{{"app-2", 200}}));
  start_in_pod(300, "shop-7d9f8b6c5d-zzzzz");
  write(300, "root/etc/hostname", "");
  std::filesystem::last_write_time(machine.tree.path("proc/300/root/etc/hostname"), created);
  EXPECT_EQ(after_a_tick(), (Pids{{"app", 300}, {"app-2", 200}}));

  start_in_pod(400, "shop-55c8d9b7f4-ccccc");
  tick();
  machine.end(300);
  tick();
  EXPECT_EQ(after_a_tick(), (Pids{{"app", 400}, {"app-2", 200}}));
}

TEST_F(Names, ByServiceNoneGetsAnothersNameWhenJvmpulseRestarts) {
  start_in_pod(100, "kafka-1");
  EXPECT_EQ(after_a_tick(), (Pids{{"app", 100}}));
  configure("target.names: service");
  EXPECT_EQ(after_a_tick(), (Pids{{"kafka", 100}}));
  start_in_pod(200, "kafka-0");
  EXPECT_EQ(after_a_tick(), (Pids{{"kafka", 100}, {"kafka-0", 200}}));
  EXPECT_EQ(seen_by_a_new_jvmpulse("target.names: service"), (Pids{{"kafka-1", 100}, {"kafka-0", 200}}));
}

}  // namespace
}  // namespace jvmpulse
