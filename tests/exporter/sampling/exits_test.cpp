#include <fmt/core.h>

#include <csignal>
#include <filesystem>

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

TEST_F(Exits, ARemovedCountersFileTellsOfAShutdownUnlessAnotherMayHaveRemovedIt) {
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
