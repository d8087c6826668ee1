#include "exporter/views/wording/target_view.h"

#include <gmock/gmock.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/format.h"
#include "exporter/views/wording/fleet_view.h"
#include "exporter/views/wording/main_figures.h"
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
  end("clear", ExitReason::kOrderly);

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

TEST_F(TargetViewTest, AJvmThatDiedAndWasRestartedIsMarkedAndFirstForAnHour) {
  add("a-leak", Verdict::kFindings, {{.title = "Leak"}});
  add("shop", Verdict::kClear);
  end("shop", ExitReason::kOutOfMemoryError);
  EXPECT_EQ(first().standing(), Standing::kDied);
  EXPECT_EQ(first().headline(), "Ended by an OutOfMemoryError, 3 min ago; restarted");
  EXPECT_EQ(verdict_of(first()).title, "No findings since its restart");

  snapshot_.wall_time = std::chrono::minutes(61);
  EXPECT_EQ(shown_targets(snapshot_).back().standing(), Standing::kCalm);
}

TEST_F(TargetViewTest, ADeathIsMarkedFromTheJvmsOwnAccountWhenTheListOfEndsLacksIt) {
  auto& exits = add("shop", Verdict::kClear).figures.life.earlier_exits;
  exits.push_back({{.reason = ExitReason::kUnknown}, std::chrono::minutes(5)});
  EXPECT_EQ(first().standing(), Standing::kCalm);
  exits.front().exit.heap_was_full = true;
  EXPECT_EQ(first().standing(), Standing::kDied);
}

TEST_F(TargetViewTest, WhatRunsOutSoonestComesFirst) {
  const auto leak = [](Figures& figures, std::string_view title, Resource resource, double seconds) {
    figures.findings.push_back({.title = title, .resource = resource});
    figures.resources.outlooks.push_back({resource, 1, 10, Exhaustion{seconds}});
  };
  leak(add("a-slow", Verdict::kFindings).figures, "Heap", Resource::kHeap, 9000);
  Figures& fast = add("z-fast", Verdict::kFindings).figures;
  leak(fast, "Heap", Resource::kHeap, 20'000);
  leak(fast, "Threads", Resource::kThreads, 600);

  const Table fleet = fleet_table(shown_targets(snapshot_));
  EXPECT_EQ(fleet.rows[0][0].text, "z-fast");
  EXPECT_EQ(fleet.rows[0][1].text, "Threads (+1)");
  EXPECT_EQ(fleet.rows[0][2].text, "in 10 min: threads");
  EXPECT_FALSE(fleet.columns[2].is_minor);
  EXPECT_EQ(resources_table(first()).rows[0][0].text, "threads");
}

TEST_F(TargetViewTest, ATrendSaysWhetherItIsUnknownOrFlat) {
  Figures& figures = add("shop", Verdict::kClear).figures;
  ResourceOutlook& heap = figures.resources.outlooks.emplace_back(ResourceOutlook{Resource::kHeap, 1, 10});
  const auto trend = [&] { return resources_table(first()).rows.at(0).back().text; };
  heap.watched_seconds = 4;
  EXPECT_EQ(trend(), "not yet known: watched for 4 s");
  heap.watched_seconds = 600;
  figures.pauses = PauseFigures{.count = 2};
  EXPECT_EQ(trend(), "not yet known: only 2 collections");
  figures.pauses->count = 50;
  EXPECT_EQ(trend(), "no steady growth in 10 min");
  figures.resources.outlooks.clear();
  figures.pauses->count = 0;
  EXPECT_EQ(trend(), "not yet known: no collection yet");
}

TEST_F(TargetViewTest, AnUnknownFigureSaysWhy) {
  Collected& collected = add("shop", Verdict::kIncomplete);
  collected.sources = {{&Facts::process, "process CPU", State::ok()},
                       {&Facts::resources, "memory", Problem{.reason = Reason::kOtherUid}}};
  EXPECT_EQ(cpu_figure(first()).note, "not measured yet");
  EXPECT_EQ(memory_figure(first()).note, "not known: other uid");
  collected.figures.pause_stream = Problem{.reason = Reason::kNoGcLog};
  EXPECT_EQ(heap_figure(first()).note, "not known: no gc log");
  collected.figures.pauses.emplace();
  EXPECT_EQ(heap_figure(first()).note, "no collection yet");
}

TEST_F(TargetViewTest, ADeadJvmIsSpokenOfInThePastTense) {
  EndedTarget ended{{.name = "shop"}, {.reason = ExitReason::kOutOfMemoryError}};
  ended.last.findings.push_back(
      {.evidence = "It grows, and is full in 7 s.", .resource = Resource::kThreads});
  ended.last.resources.outlooks.push_back({Resource::kThreads, 9, 10, Exhaustion{7}});
  ended.last.pauses = PauseFigures{.longest_seconds = 1};
  snapshot_.ended.push_back(std::make_shared<const EndedTarget>(std::move(ended)));

  EXPECT_EQ(first().findings().at(0).evidence,
            R"(Its last reading was: "It grew, and would have been full in 7 s.")");
  EXPECT_EQ(resources_table(first()).rows.at(0).back().text, "was growing, with 7 s left");
  EXPECT_EQ(main_figures(first()).at(4).note, "in its last minute");
}

TEST_F(TargetViewTest, AFigureHasItsFindingsSeverityAndNamesItsWindow) {
  static constexpr std::array kTopics{Topic::kPauseShare};
  Figures& figures =
      add("shop", Verdict::kFindings, {{.severity = Severity::kCritical, .topics = kTopics}}).figures;
  figures.pauses = PauseFigures{.time_ratio = 1};
  EXPECT_EQ(pause_share_figure(first()).note, "over the last 10 pauses");
  figures.pause_burden = PauseBurden{.paused = 0.1};
  const MainFigure share = pause_share_figure(first());
  EXPECT_EQ(share.value + ' ' + share.note, "10% of the last 15 s") << "as the findings have it";
  EXPECT_EQ(share.lit, Severity::kCritical);
}

TEST_F(TargetViewTest, ARecordThatIsNotWrittenHasANoticeAndIsNoSource) {
  snapshot_.machine.outcomes = {{kRecordOutcome, State::ok()}};
  EXPECT_FALSE(record_problem(snapshot_.machine));
  snapshot_.machine.outcomes = {{kRecordOutcome, Problem{Reason::kDiskFull, "/var/lib/jvmpulse"}}};
  EXPECT_EQ(record_problem(snapshot_.machine).value().detail, "/var/lib/jvmpulse");
  EXPECT_THAT(source_entries(snapshot_.machine), testing::IsEmpty());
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
