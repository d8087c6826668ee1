#include <fmt/core.h>

#include <csignal>
#include <filesystem>
#include <functional>

#include "collectors/exits/exits_collector.h"
#include "collectors/info/target_info_collector.h"
#include "exporter/sampling/change_log.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

// Each file that the JVM leaves is made as its process goes, in a root that outlasts it.
class Exits : public SampledMachine {
 protected:
  static constexpr const char* kPerfFile = "root/tmp/hsperfdata_app/100";

  void start(const std::vector<std::string>& options = {}) {
    std::vector<std::string> words{"java"};
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("Shop");
    machine.start(100, words);
    machine.tree.write("proc/100/cgroup", membership);
    machine.tree.write("root/.keep", "");
    machine.tree.link("proc/100/root", machine.tree.path("root"));
    machine.publish_counters(100, counters);
    tick();
    tick();
  }

  void fill_heap() {
    const std::int64_t now = counters.number("sun.os.hrt.ticks");
    counters.set("sun.gc.lastCause", "G1 Compaction Pause")
        .set("sun.gc.collector.1.lastExitTime", now)
        .set("sun.gc.generation.1.space.0.used", counters.number("sun.gc.generation.1.space.0.maxCapacity"));
    machine.publish_counters(100, counters);
  }

  // The process is reaped at once, so its status is not to be had.
  std::string_view reason_once_gone() {
    machine.end(100);
    return reason_seen();
  }

  std::string_view reason_as_zombie(int wait_status) {
    const auto started = std::chrono::floor<ClockTicks>(machine.threads(100).at(100).started).count();
    std::string stat = fmt::format("100 (java) Z 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 {}", started);
    for (int field = 23; field < 52; ++field) stat += " 0";
    for (const auto* name : {"proc/100/stat", "proc/100/task/100/stat"})
      machine.tree.write(name, fmt::format("{} {}\n", stat, wait_status));
    const std::string_view reason = reason_seen();
    machine.end(100);
    return reason;
  }

  std::string_view reason_seen() {
    tick();
    return name_of(snapshot->ended.at(0)->exit.reason);
  }

  static int exited(int code) { return code << 8; }
  void count_oom_kills(int kills) const {
    machine.tree.write("sys/fs/cgroup/memory.events", fmt::format("oom_kill {}\n", kills));
  }

  // Its container's cgroup goes with it, and no other can be seen.
  void start_beside_a_sidecar(int percent_of_limit) {
    machine.tree.write("sys/fs/cgroup/memory.max", "100000000\n");
    machine.tree.write("sys/fs/cgroup/memory.current", fmt::format("{}000000\n", percent_of_limit));
    machine.tree.write("sys/fs/cgroup/memory.stat",
                       fmt::format("anon {}000000\nfile 0\nshmem 0\ninactive_file 0\n", percent_of_limit));
    count_oom_kills(0);
    start();
    machine.tree.remove("sys/fs/cgroup/memory.events");
  }

  void start_in_container(const std::vector<std::string>& options = {}) {
    machine.tree.write(container_log(), "");
    membership = fmt::format("0::/cri-containerd-{:064}.scope\n", 1);
    start(options);
  }
  static std::string container_log() { return fmt::format("log/containers/shop-0_sales_web-{:064}.log", 1); }

  const std::string& evidence() const { return snapshot->ended.at(0)->exit.evidence; }

  std::string membership = "0::/\n";
  FakeCounters counters{"jdk17-g1"};
};

TEST_F(Exits, TheCountStartsAtZeroOutlivesTheTargetAndGoesOnAfterARestart) {
  start();
  EXPECT_EQ(value(kProcessStartTime), 1700001000);
  EXPECT_EQ(value(kTargetExits, {"Shop", "killed"}), 0);
  EXPECT_EQ(reason_once_gone(), "killed");
  EXPECT_THAT(describe_end(*snapshot->ended.at(0)),
              testing::ContainsRegex("^Shop: .*killed.*Last figures: heap "));
  tick(std::chrono::minutes(59));
  EXPECT_EQ(value(kTargetExits, {"Shop", "killed"}), 1);
  start();
  reason_once_gone();
  EXPECT_EQ(value(kTargetExits, {"Shop", "killed"}), 2);
  tick(std::chrono::minutes(61));
  EXPECT_EQ(value(kTargetExits, {"Shop", "killed"}), std::nullopt);
}

TEST_F(Exits, AnEndIsCountedOnceThoughTheRestartComesInTheSameTick) {
  start();
  machine.end(100);
  machine.start(200, {"java", "Shop"});
  tick();
  tick();
  EXPECT_EQ(value(kTargetExits, {"Shop", "killed"}), 1);
  EXPECT_EQ(snapshot->ended.size(), 1);
}

TEST_F(Exits, AProcessThatIsNoLongerSelectedHasNotEnded) {
  start();
  configure("target.match: other");
  tick();
  EXPECT_TRUE(snapshot->targets.empty() && snapshot->ended.empty());
}

TEST_F(Exits, AFloodOfShortJobsIsBoundedAndPushesOutNoCrash) {
  ExitHistory history;
  for (int job = 0; job < 1000; ++job) {
    const Nanos now = std::chrono::seconds(job);
    history.add({{.name = std::to_string(job)},
                 {.reason = job == 0 ? ExitReason::kCrash : ExitReason::kOrderly, .at = now}});
    history.keep({}, now);
  }
  EXPECT_EQ(history.ledger().accounts().size(), ExitLedger::kMostEndedNames);
  EXPECT_TRUE(history.ledger().accounts().contains("0"));
  EXPECT_EQ(history.ended().size(), ExitHistory::kMostShown);
  EXPECT_EQ(history.ended().back()->identity.name, "0");
}

TEST_F(Exits, WithNoEvidenceNothingIsClaimed) {
  start_shop();
  tick();
  EXPECT_EQ(reason_once_gone(), "unknown");
}

TEST_F(Exits, ARemovedCountersFileMeansAShutdownUnlessAnotherMayHaveRemovedIt) {
  start();
  machine.tree.remove(kPerfFile);
  EXPECT_EQ(reason_once_gone(), "orderly");
  start();
  machine.tree.remove("root/tmp");
  EXPECT_EQ(reason_once_gone(), "unknown");
  start();
  machine.tree.remove(kPerfFile);
  machine.tree.write("root/tmp/hsperfdata_app/200", "");
  EXPECT_EQ(reason_once_gone(), "unknown");
}

TEST_F(Exits, TheStatusOfAZombieDecides) {
  for (const auto& [status, reason] : {std::pair(exited(0), "orderly"),
                                       {exited(1), "orderly"},
                                       {exited(143), "orderly"},
                                       {SIGKILL, "killed"},
                                       {SIGSEGV, "crash"}}) {
    start();
    EXPECT_EQ(reason_as_zombie(status), reason) << status;
  }
}

TEST_F(Exits, AFullHeapIsBlamedOnlyIfNothingElseEndedIt) {
  for (const auto& [status, reason] : {std::pair(exited(1), "out_of_memory_error"),
                                       {exited(0), "orderly"},
                                       {exited(143), "orderly"},
                                       {SIGKILL, "killed"}}) {
    start();
    fill_heap();
    EXPECT_EQ(reason_as_zombie(status), reason) << status;
    EXPECT_THAT(snapshot->ended.at(0)->exit.evidence, testing::HasSubstr("heap was full"));
  }
}

TEST_F(Exits, ExitOnOutOfMemoryErrorLeavesItsFileAsAKillDoes) {
  start({"-XX:+ExitOnOutOfMemoryError"});
  EXPECT_EQ(reason_once_gone(), "killed");
  start({"-XX:+ExitOnOutOfMemoryError"});
  fill_heap();
  EXPECT_EQ(reason_once_gone(), "out_of_memory_error");
}

TEST_F(Exits, AnOomKillIsNotLaidOnOneThatExitedByItself) {
  count_oom_kills(0);
  start();
  count_oom_kills(1);
  EXPECT_EQ(reason_as_zombie(exited(0)), "orderly");
  start();
  count_oom_kills(2);
  EXPECT_EQ(reason_once_gone(), "oom_kill");
}

TEST_F(Exits, FromASidecarTheMachinesCountOfOomKillsDecides) {
  machine.tree.write("proc/vmstat", "pgfault 9\noom_kill 7\n");
  start_beside_a_sidecar(99);
  EXPECT_EQ(reason_once_gone(), "killed");
  start_beside_a_sidecar(60);
  machine.tree.write("proc/vmstat", "pgfault 9\noom_kill 8\n");
  EXPECT_EQ(reason_once_gone(), "oom_kill");
  EXPECT_THAT(evidence(), testing::ContainsRegex("on the machine.*60% of its memory limit"));
}

TEST_F(Exits, WithNoCountAnOomKillIsInferredFromTheLastMemoryFigures) {
  start_beside_a_sidecar(60);
  EXPECT_EQ(reason_once_gone(), "killed");
  start_beside_a_sidecar(97);
  EXPECT_EQ(reason_once_gone(), "oom_kill");
  EXPECT_THAT(evidence(), testing::ContainsRegex("97% of its memory limit.*inferred"));
  start_beside_a_sidecar(97);
  EXPECT_EQ(reason_as_zombie(exited(143)), "orderly");
}

TEST_F(Exits, TheContainersLogShowsWhatEndedTheMainThread) {
  for (const auto& [line, reason] :
       {std::pair("Exception in thread \"main\" java.lang.OutOfMemoryError: unable to create native thread",
                  "out_of_memory_error"),
        {"Peer failed: Exception in thread \"main\" java.lang.OutOfMemoryError: Metaspace", "orderly"},
        {"java.lang.OutOfMemoryError: Java heap space", "orderly"}}) {
    start_in_container();
    machine.tree.append(container_log(), fmt::format("2026-01-01T00:00:00.000000000Z stderr F {}\n", line));
    EXPECT_EQ(reason_as_zombie(exited(1)), reason) << line;
  }
}

TEST_F(Exits, AFullCollectionThatMadeRoomIsNoEvidenceAgainstAnotherError) {
  start_in_container();
  counters.set("sun.gc.lastCause", "G1 Compaction Pause")
      .set("sun.gc.collector.1.lastExitTime", counters.number("sun.os.hrt.ticks"));
  machine.publish_counters(100, counters);
  machine.tree.append(container_log(),
                      "2026-01-01T00:00:00.000000000Z stderr F Exception in thread \"main\" "
                      "java.lang.IllegalStateException\n");
  EXPECT_EQ(reason_as_zombie(exited(1)), "orderly");
  EXPECT_THAT(evidence(), testing::HasSubstr("forced a full collection"));
}

TEST_F(Exits, AnAbortIsLaidOnCrashOnOutOfMemoryErrorOnlyIfMemoryRanShort) {
  start({"-XX:+CrashOnOutOfMemoryError"});
  EXPECT_EQ(reason_as_zombie(SIGABRT), "crash");
  start({"-XX:+CrashOnOutOfMemoryError"});
  fill_heap();
  EXPECT_EQ(reason_as_zombie(SIGABRT), "out_of_memory_error");
  start();
  EXPECT_EQ(reason_as_zombie(SIGABRT), "crash");
}

// Lives of a JVM named Shop, one after another.
class Restarts : public Exits {
 protected:
  struct Life {
    std::string cgroup = "/";
    int wait_status = 0;
    Nanos then_idle = std::chrono::seconds(1);
    std::string environment;
    bool has_elder = false;  // in its cgroup, and not its ancestor
  };

  static std::string container(int pod, int id) {
    return fmt::format("/kubepods/pod{:08}-d6ef-4045-b72e-56d9be14dd25/{:064}", pod, id);
  }

  // How many of three ends count against the fourth life.
  std::size_t restarts_among(const std::function<Life(int)>& life_number) {
    machine.start(50, {"server"}, false);
    tick(std::chrono::hours(2));
    for (int number = 0;; ++number) {
      const Life life = life_number(number);
      machine.start(100, {"java", "Shop"});
      machine.tree.write("proc/100/cgroup", "0::" + life.cgroup + "\n");
      machine.tree.write("proc/100/environ", life.environment);
      machine.tree.write("sys/fs/cgroup" + life.cgroup + "/cgroup.procs",
                         life.has_elder ? "50\n100\n" : "100\n");
      machine.tree.write("proc/100/root/.keep", "");
      tick();
      if (number == 3) break;
      reason_as_zombie(life.wait_status);
      tick(life.then_idle);
    }
    const std::size_t restarts = snapshot->targets.at(0).collected.figures.life.earlier_exits.size();
    machine.end(100);
    tick();
    return restarts;
  }
};

TEST_F(Restarts, TheMainProcessOfAContainerOrUnitCountsWhateverItsStatus) {
  EXPECT_EQ(restarts_among([](int life) {
              return Life{container(1, life), 0, std::chrono::seconds(40)};
            }),
            3);
  EXPECT_EQ(restarts_among([](int) { return Life{"/system.slice/shop.service", exited(143)}; }), 3);
}

TEST_F(Restarts, AJobDoesNotCount) {
  EXPECT_EQ(restarts_among([](int) { return Life(); }), 0);
  EXPECT_EQ(restarts_among([](int life) { return Life{container(life, life)}; }), 0);
  EXPECT_EQ(restarts_among([](int) {
              return Life{.cgroup = "/system.slice/sweep.service", .environment = "TRIGGER_UNIT=sweep.timer"};
            }),
            0);
}

TEST_F(Restarts, AProbeDoesNotCountThoughItFailsOrIsKilled) {
  for (const int status : {0, exited(1), SIGKILL}) {
    EXPECT_EQ(restarts_among([&](int) {
                return Life{.cgroup = container(1, 1), .wait_status = status, .has_elder = true};
              }),
              0)
        << status;
  }
  EXPECT_EQ(restarts_among([](int) { return Life{"/", exited(1), std::chrono::seconds(10)}; }), 0);
}

TEST_F(Restarts, UnderAnyOtherSupervisorAnEndCountsIfItWentWrong) {
  for (const int status : {exited(1), SIGKILL, SIGSEGV})
    EXPECT_EQ(restarts_among([&](int) { return Life{.wait_status = status}; }), 3) << status;
}

TEST_F(Exits, AStepOfTheWallClockMovesTheStartTimeAndNotTheUptime) {
  start();
  const auto uptime = [&] {
    return to_seconds(snapshot->targets.at(0).collected.figures.life.uptime.value());
  };
  const double before = uptime();
  machine.advance(std::chrono::minutes(1));
  std::string stat = read_text(machine.tree.path("proc/stat"));
  machine.tree.write("proc/stat", stat.replace(stat.find("1700000000"), 10, "1700007200"));
  sample();
  EXPECT_EQ(value(kProcessStartTime), 1700008200);
  EXPECT_NEAR(uptime() - before, 60, 1);
}

TEST_F(Exits, ACrashReportOfAnEarlierLifeIsNoEvidence) {
  const std::string report = read_text(source_path("tests/fuzz/seeds/crash_report/jdk25-segv"));
  start({"-XX:ErrorFile=/tmp/crash-%p.log"});
  machine.tree.write("root/tmp/crash-100.log", report);
  EXPECT_EQ(reason_once_gone(), "crash");
  std::filesystem::last_write_time(machine.tree.path("root/tmp/crash-100.log"),
                                   std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  start({"-XX:ErrorFile=/tmp/crash-%p.log"});
  EXPECT_EQ(reason_once_gone(), "killed");
}

}  // namespace
}  // namespace jvmpulse
