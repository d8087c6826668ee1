#include <filesystem>

#include "base/text.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/info/target_info_collector.h"
#include "collectors/threads/threads_collector.h"
#include "exporter/discovery/service_name.h"
#include "exporter/views/metrics/metrics_page.h"
#include "tests/exporter/sampling/sampled_machine.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using DiscoveryTest = SampledMachine;
using Targets = std::map<std::string, int>;

TEST(NameFromMain, IsShortAndSurvivesAnUpgrade) {
  const std::map<std::string, std::string> names{{"/opt/lib/shop-1.4.2-SNAPSHOT.jar", "shop"},
                                                 {"log4j-tool.JAR", "log4j-tool"},
                                                 {"kafka.Kafka", "Kafka"},
                                                 {"com.acme.shop.Main", "shop.Main"},
                                                 {"Main", "Main"},
                                                 {"acme.shop/com.acme.Shop", "Shop"},
                                                 {"demo/Workload.java", "Workload"},
                                                 {"user:pass@host", ""}};
  for (const auto& [main, name] : names) EXPECT_EQ(name_from_main(main), name) << main;
}

TEST_F(DiscoveryTest, FindsJvmsAsTheyComeAndGo) {
  machine.start(50, {"nginx"}, false);
  machine.spawn(50, 51, "worker");
  tick();
  EXPECT_EQ(targets(), Targets());
  EXPECT_EQ(reason("discovery"), "none");

  start_shop();
  machine.start(200, {"/opt/bin/launcher", "secret"});
  tick();
  EXPECT_EQ(targets(), (Targets{{"Shop", 100}, {"launcher", 200}}));

  machine.end(100);
  tick();
  EXPECT_EQ(targets(), (Targets{{"launcher", 200}}));
  const std::string page = render_metrics_page(*snapshot);
  EXPECT_THAT(page, testing::Not(testing::HasSubstr("secret")));
  for (std::string_view rest = page; !rest.empty();) {
    const std::string_view line = next_line(rest);
    const bool outlives_it = line.starts_with("jvmpulse_target_exits_total") ||
                             line.starts_with("jvmpulse_target_last_exit_") ||
                             line.starts_with("jvmpulse_target_service_info");
    EXPECT_TRUE(outlives_it || !contains(line, "Shop")) << line;
  }
}

TEST_F(DiscoveryTest, FindsAJvmThatAnOldShellExecsAmongManyProcesses) {
  for (int pid = 1000; pid < 1100; ++pid) machine.start(pid, {"sh", "entrypoint.sh"}, false);
  for (auto age = 0s; age < 2 * ProcessScanner::kYoungFor; ++age) tick();
  machine.start(1099, {"java", "-cp", "lib.jar", "-Dkey=value", "-jar", "shop.jar", "other.jar"});
  for (auto waited = 0s; waited < ProcessScanner::kLongestRound; ++waited) tick();
  EXPECT_EQ(targets(), (Targets{{"shop", 1099}}));
}

TEST_F(DiscoveryTest, ARoundTakesNoLongerAtALongInterval) {
  for (int pid = 1000; pid < 1100; ++pid) machine.start(pid, {"sh", "entrypoint.sh"}, false);
  for (int count = 0; count < 20; ++count) tick(10s);
  for (const int pid : {1000, 1050, 1099}) machine.start(pid, {"java", "Shop"});
  tick(ProcessScanner::kLongestRound / 2);
  tick(ProcessScanner::kLongestRound / 2);
  EXPECT_EQ(targets().size(), 3);
}

TEST_F(DiscoveryTest, AWatchedLauncherKeepsItsCountersAsItBecomesAJvm) {
  configure("target.pid: 100");
  machine.start(100, {"java", "com.acme.Shop"}, false);
  machine.spawn(100, 110, "loader");
  machine.run(100, 110, 50ms);
  tick();
  machine.end_thread(100, 110);
  machine.spawn(100, 111, "worker");
  machine.start(100, {"java", "com.acme.Shop"});
  tick();
  EXPECT_EQ(value(kTargetInfo, {"100", "hotspot"}), 1);
  EXPECT_EQ(value(kThreadCpuSeconds, {"app", "loader"}), 0.05);
}

TEST_F(DiscoveryTest, KnowsTheVmByLibrariesOrElseByThreadNames) {
  start_shop();
  machine.tree.append("proc/100/maps", std::string(16340, ' ') + "/lib/default/libj9vm29.so\n");
  machine.start(200, {"jsvc"});
  machine.tree.remove("proc/200/maps");
  tick();
  EXPECT_EQ(value(kTargetInfo, {"100", "openj9"}), 1);
  EXPECT_EQ(value_in(snapshot->targets.at(1).collected.report, kTargetInfo, {"200", "hotspot"}), 1);
}

TEST_F(DiscoveryTest, NeverTakesAnArgumentThatFollowsAnArgumentFileForTheName) {
  tick();
  machine.start(100, {"java", "@/args", "--password", "Hunter2"});
  machine.tree.write("proc/100/root/args", "-Downer=O'Brien\n-cp lib\nNap 20000\n");
  machine.start(200, {"java", "@/emptied", "-jar", "Hunter2.jar"});
  machine.tree.write("proc/200/root/emptied", "");
  for (auto age = 0s; age <= ProcessScanner::kYoungFor; ++age) tick();
  EXPECT_EQ(targets(), (Targets{{"java", 100}, {"java-2", 200}}));
}

TEST_F(DiscoveryTest, WaitsForAStartingJvmToSayWhatItsArgumentFileNamed) {
  machine.start(100, {"java", "@/args", "--password", "Hunter2"});
  machine.tree.write("proc/100/root/args", "");
  tick();
  EXPECT_EQ(targets(), Targets());
  machine.publish_counters(100, FakeCounters().set("sun.rt.javaCommand", "Nap 20000 --password Hunter2"));
  tick();
  EXPECT_EQ(targets(), (Targets{{"Nap", 100}}));
  configure("");
  tick();
  EXPECT_EQ(targets(), (Targets{{"Nap", 100}}));
}

TEST_F(DiscoveryTest, AJvmTakesARulesNameFromItsShellWhichGoesWhenItNoLongerMatches) {
  configure("target: {match: acme, rules: [{match: acme, name: shop}]}");
  machine.start(50, {"sh", "-c", "java com.acme.Shop; exec sleep 9"}, false);
  tick();
  start_shop();
  tick();
  EXPECT_EQ(targets(), (Targets{{"shop", 100}, {"shop-2", 50}}));
  machine.start(50, {"sleep", "9"}, false);
  tick();
  EXPECT_EQ(targets(), (Targets{{"shop", 100}}));
}

TEST_F(DiscoveryTest, TwinsThatRestartTogetherKeepTheirNames) {
  tick();
  machine.start(100, {"java", "Shop", "east"});
  machine.start(200, {"java", "Shop", "west"});
  tick();
  EXPECT_EQ(targets(), (Targets{{"Shop", 100}, {"Shop-2", 200}}));
  machine.end(100);
  machine.end(200);
  machine.start(300, {"java", "Shop", "west"});
  machine.start(400, {"java", "Shop", "east"});
  tick();
  EXPECT_EQ(targets(), (Targets{{"Shop", 400}, {"Shop-2", 300}}));
}

TEST_F(DiscoveryTest, AReusedPidGetsANewBaseline) {
  start_shop();
  tick();
  machine.end(100);
  machine.start(100, {"java", "com.acme.Shop"});
  machine.run(100, 100, 900ms);
  tick();
  tick();
  EXPECT_EQ(reason("process_cpu"), "first_sample");
  tick();
  EXPECT_EQ(targets(), (Targets{{"Shop", 100}}));
  EXPECT_EQ(value(kProcessCpuUsage), 0);
}

TEST_F(DiscoveryTest, ABootTimeThatMovesChangesNothing) {
  start_shop();
  tick();
  machine.run(100, 100, 500ms);
  machine.advance(1s);
  std::string stat = read_text(machine.tree.path("proc/stat"));
  machine.tree.write("proc/stat", stat.replace(stat.find("1700000000"), 10, "1700000001"));
  sample();
  EXPECT_THAT(value(kProcessCpuUsage), is_about(0.5));
}

TEST_F(DiscoveryTest, WatchesOnlyWhatPidsAndPatternsName) {
  configure("target: {pid: 50, match: 'post.res'}");
  start_shop();
  machine.start(50, {"nginx"}, false);
  machine.start(60, {"postgres", "-D", "/data"}, false);
  machine.start(70, {"sudo", "jvmpulse", "--target.match=postgres"}, false);
  tick();
  EXPECT_EQ(targets(), (Targets{{"nginx", 50}, {"postgres", 60}}));

  machine.start(50, {"java", "Late"});
  tick();
  EXPECT_EQ(targets(), (Targets{{"Late", 50}, {"postgres", 60}}));
}

TEST_F(DiscoveryTest, AToolOfTheJdkIsWatchedOnlyIfAskedFor) {
  machine.start(100, {"/opt/jdk/bin/jcmd", "7", "Thread.print"});
  machine.start(200, {"java", "-m", "jdk.jcmd/sun.tools.jstat.Jstat"});
  machine.start(300, {"rmiregistry"});
  tick();
  EXPECT_EQ(targets(), (Targets{{"rmiregistry", 300}}));
  configure("target: {pid: 100, match: Jstat}");
  tick();
  EXPECT_EQ(targets(), (Targets{{"jcmd", 100}, {"Jstat", 200}}));
}

TEST_F(DiscoveryTest, AnExclusionOverrulesEveryOtherChoiceAndCountsNoExit) {
  start_shop();
  machine.start(200, {"java", "Till"});
  tick();
  configure("target: {pid: [100, 200], match: acme, exclude: 'acme.Shop$'}");
  tick();
  EXPECT_EQ(targets(), (Targets{{"Till", 200}}));
  EXPECT_TRUE(snapshot->ended.empty());
}

TEST_F(DiscoveryTest, ANativeImageIsWatchedAndSaysWhyItHasNoHeap) {
  machine.start(100, {"/work/application"}, false);
  machine.spawn(100, 101, "ference Handler");
  tick();
  EXPECT_EQ(targets(), (Targets{{"application", 100}}));
  EXPECT_EQ(reason("hsperfdata"), "native_image");
}

TEST_F(DiscoveryTest, WithoutNSpidAContainersJvmIsReadOrHasAReason) {
  const std::string status_of_old_kernel = "Cpus_allowed_list:\t0-3\n";
  start_shop();
  machine.spawn(100, 102, "worker");
  machine.tree.write("proc/100/status", status_of_old_kernel);
  machine.tree.write("proc/100/root/etc/passwd", "root:x:0:0::/:/bin/sh\n");
  machine.tree.link("proc/100/ns/pid", "pid:[2]");
  machine.tree.link("proc/1/ns/pid", "pid:[1]");
  tick();
  EXPECT_EQ(reason("hsperfdata"), "kernel_too_old");
  EXPECT_EQ(snapshot->targets.at(0).identity.own_pid, std::nullopt);

  machine.end(100);
  machine.start(200, {"java", "Till"});
  machine.tree.write("proc/200/status", status_of_old_kernel);
  machine.tree.link("proc/200/ns/pid", "pid:[2]");
  machine.publish_counters(7, FakeCounters("jdk17-g1"));
  for (const std::string entry : {"root", "maps"})
    std::filesystem::rename(machine.tree.path("proc/7/" + entry), machine.tree.path("proc/200/" + entry));
  tick();
  EXPECT_EQ(reason("hsperfdata"), "none");
  EXPECT_EQ(snapshot->targets.at(0).identity.own_pid, 7);
}

TEST_F(DiscoveryTest, AReloadRenamesAndReselectsButKeepsHistory) {
  start_shop();
  machine.start(200, {"java", "Tool"});
  for (int count = 0; count < 6; ++count) {
    machine.run(100, 100, 250ms);
    tick();
  }
  configure("target: {match: Shop, rules: [{match: acme, name: checkout, cores: 500m}]}");
  machine.run(100, 100, 250ms);
  tick();
  EXPECT_EQ(targets(), (Targets{{"checkout", 100}}));
  EXPECT_THAT(value(kProcessCpuForecast, {"5s", "expected"}), is_about(0.25));
  EXPECT_THAT(value(kProcessCpuUtilization), is_about(0.5));
}

}  // namespace
}  // namespace jvmpulse
