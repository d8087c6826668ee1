#include "exporter/views/wording/target_view.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "base/format.h"
#include "exporter/views/wording/fleet_view.h"
#include "exporter/views/wording/source_entries.h"
#include "exporter/views/wording/target_tables.h"

namespace jvmpulse {
namespace {

class TargetViewTest : public testing::Test {
 protected:
  Collected& add(const std::string& name, Verdict verdict, std::vector<Finding> findings = {}) {
    Collected& collected = snapshot_.targets.emplace_back(TargetSnapshot{{.name = name, .pid = 7}}).collected;
    collected.figures.verdict = verdict;
    collected.figures.findings = std::move(findings);
    return collected;
  }

  void end(const std::string& name, ExitReason reason, std::vector<Finding> findings = {}) {
    EndedTarget ended{{.name = name}, {.reason = reason, .evidence = "The kernel says so."}};
    ended.last.findings = std::move(findings);
    snapshot_.ended.push_back(std::make_shared<const EndedTarget>(std::move(ended)));
  }

  ShownTarget first() const { return shown_targets(snapshot_).front(); }

  Snapshot snapshot_{.wall_time = std::chrono::minutes(3)};
};

TEST_F(TargetViewTest, TheWorstComeFirst) {
  add("clear", Verdict::kClear);
  add("blind", Verdict::kIncomplete);
  add("a-warming", Verdict::kFindings, {{.title = "JIT", .severity = Severity::kInfo}});
  add("leaking", Verdict::kFindings, {{.title = "Leak", .severity = Severity::kWarning}, {.title = "Slow"}});
  add("stuck", Verdict::kFindings, {{.title = "Deadlock", .severity = Severity::kCritical}});
  end("a-job", ExitReason::kOrderly);
  end("dead", ExitReason::kCrash);
  end("clear", ExitReason::kCrash);

  std::vector<std::string> rows;
  for (const auto& row : fleet_table(shown_targets(snapshot_)).rows)
    rows.push_back(row[0].text + ": " + row[1].text);
  EXPECT_THAT(rows, testing::ElementsAre("stuck: Deadlock", "dead: Crashed, 3 min ago", "leaking: Leak (+1)",
                                         "a-warming: JIT", "blind: Not fully checked", "clear: No findings",
                                         "a-job: Shut down in order, 3 min ago"));
}

TEST_F(TargetViewTest, OnlyAWholeCheckupIsCalmAndItListsWhatWasAndWasNotChecked) {
  Figures& figures = add("shop", Verdict::kIncomplete).figures;
  const Problem refused{.reason = Reason::kOtherUid};
  figures.checks = {{{"cpu", "CPU use"}},
                    {{"gc", "GC pauses"}, refused},
                    {{"heap", "the heap"}, refused},
                    {{"deadlocks", "deadlocks"}, Problem{.reason = Reason::kMemoryNotRead}},
                    {{"connections", "connections"}, Problem{.reason = Reason::kUnconfirmed}}};
  EXPECT_EQ(first().standing(), Standing::kUnsure);
  using testing::StartsWith;
  EXPECT_THAT(
      verdict_of(first()).sentences,
      testing::ElementsAre(StartsWith("Not checked: GC pauses; the heap. The process runs under another uid"),
                           StartsWith("Switched off: deadlocks."), StartsWith("Too early for: connections."),
                           "Checked: CPU use."));
  figures.findings.emplace_back();
  EXPECT_THAT(verdict_of(first()).sentences, testing::SizeIs(3)) << "a finding hides none of them";
  figures.findings.clear();
  figures.verdict = Verdict::kClear;
  EXPECT_EQ(first().standing(), Standing::kCalm);
  figures.verdict.reset();
  EXPECT_EQ(first().standing(), Standing::kUnsure);
}

TEST_F(TargetViewTest, ARestartedJvmTellsHowTheOneBeforeItEnded) {
  add("shop", Verdict::kClear);
  end("shop", ExitReason::kOomKill, {{.title = "Memory is running out"}});
  EXPECT_EQ(
      restart_note(first()),
      "The JVM before this one ended 3 min ago. Killed by the kernel for lack of memory. The kernel says so. "
      "Its last findings: Memory is running out.");
}

TEST_F(TargetViewTest, AStuckPoolIsListedThoughItUsesNoCpu) {
  Figures figures;
  auto& pools = figures.threads.emplace().pools;
  for (int pool = 0; pool < 9; ++pool) pools.push_back({Role::kVm, std::to_string(pool), 300, 0.001});
  pools.push_back({Role::kApp, "http", 200, 0});
  figures.pool_load.emplace().executors.push_back({{Role::kApp, "http"}, 200, 200, 200, 31});
  const auto row = pools_table(figures).rows.front();
  EXPECT_EQ(row.front().text, "http");
  EXPECT_EQ(row.back().text, "200 of 200, 31 queued");
}

TEST_F(TargetViewTest, MemoryThatIsSwitchedOffIsNoProblem) {
  Collected& collected = add("shop", Verdict::kClear);
  collected.sources = {{&Facts::hotspot, "JVM memory", Problem{.reason = Reason::kMemoryNotRead}}};
  EXPECT_THAT(source_entries(collected), testing::IsEmpty());
}

TEST_F(TargetViewTest, AThreadsIdIsWrittenAsItsJvmsDumpsWriteIt) {
  Figures figures{.threads = ThreadFigures{.busiest = {{.tid = 255}}}};
  for (const auto& [version, id] : {std::pair{"1.8.0_412", "0xff"},
                                    {"17.0.15", "0xff"},
                                    {"21.0.1", "255"},
                                    {"27-ea", "255"},
                                    {"", "-"}}) {
    figures.jvm.version = version;
    EXPECT_EQ(threads_table(figures).rows.at(0).at(3).text, id) << version;
  }
}

TEST(FigureText, RoundsOnceAndClaimsNoPerfection) {
  EXPECT_EQ(duration_text(1.29496), "1.29 s");
  EXPECT_EQ(bytes_text(3083.0 * 1024 * 1024), "3083 MiB");
  EXPECT_EQ(throughput_text(0.999999), ">99.99%");
  EXPECT_EQ(percent_text(std::nullopt), "-");
}

}  // namespace
}  // namespace jvmpulse
