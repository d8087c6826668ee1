#include <gmock/gmock.h>

#include "findings/findings_collector.h"
#include "tests/support/lone_collector.h"

namespace jvmpulse {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The log of a JVM with a heap of 1000 MiB, read as it is written or replayed afterwards.
class GcFindings : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::int64_t kMiB = 1 << 20;

  static bool replayed() { return GetParam(); }

  // `count` pauses, one every `period` seconds.
  void collect(int count, double period, PauseKind kind, const char* cause, double seconds, int left = 30) {
    for (; count > 0; --count) {
      pass(period);
      log_.pauses.push_back({.kind = kind,
                             .cause = cause,
                             .duration = Seconds(seconds),
                             .end_uptime = Seconds(uptime_),
                             .heap = HeapChange{.before = 990 * kMiB, .after = left * kMiB},
                             .heap_includes_old = kind == PauseKind::kFull});
    }
  }

  void collect_quietly(int seconds) { collect(seconds, 1, PauseKind::kYoung, "Allocation Failure", 0.005); }

  void pass(double seconds) {
    uptime_ += seconds;
    while (!replayed() && ticks_ + 1 < uptime_) tick();
  }

  std::vector<std::string_view> holding() {
    if (replayed()) tick();
    std::vector<std::string_view> names;
    for (const Finding& finding : figures_.findings) names.push_back(finding.name);
    return names;
  }

  const Finding& first() const { return figures_.findings.at(0); }

  GcLogBatch log_{
      .info = {.format = GcLogFormat::kUnified, .collector = GcKind::kG1, .max_heap_bytes = 1000 * kMiB}};
  double uptime_ = 0;
  Figures figures_;

 private:
  void tick() {
    Facts facts{.target = {.pid = replayed() ? std::nullopt : std::optional(4242)},
                .gc_log = std::exchange(log_, {.info = log_.info})};
    if (!replayed()) facts.now = std::chrono::seconds(1000 + ++ticks_);
    Report report;
    collector_.collect(facts, {}, figures_, report);
  }

  LoneCollector collector_{"findings"};
  int ticks_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, GcFindings, testing::Bool(),
                         [](const auto& info) { return info.param ? "Replayed" : "Live"; });

TEST_P(GcFindings, EachCauseHasItsOwnFindingAndNoneAsksForMoreHeap) {
  for (const auto& [cause, name] : {std::pair{"System.gc()", "explicit_gc"},
                                    {"Heap Inspection Initiated GC", "explicit_gc"},
                                    {"Metadata GC Threshold", "metaspace_gc"},
                                    {"G1 Humongous Allocation", "humongous_allocation"},
                                    {"GCLocker Initiated GC", "gc_locker"}}) {
    collect(100, 0.2, PauseKind::kYoung, cause, 0.06);
    ASSERT_THAT(holding(), ElementsAre(name)) << cause;
    EXPECT_THAT(first().evidence, HasSubstr("Pauses took 30% of the time"));
    EXPECT_THAT(first().remedy, Not(HasSubstr("-Xmx")));
    collect_quietly(40);
    EXPECT_THAT(holding(), IsEmpty());
  }
}

TEST_P(GcFindings, ACollectionAskedForEachHourIsNoFinding) {
  collect(3, 3600, PauseKind::kFull, "System.gc()", 0.4);
  collect_quietly(5);
  EXPECT_THAT(holding(), IsEmpty());
}

TEST_P(GcFindings, AFullCollectionTwiceAMinuteHoldsUntilItIsOverdue) {
  log_.info.collector = GcKind::kParallel;
  for (int round = 0; round < 3; ++round) {
    collect(1, 1, PauseKind::kFull, "Ergonomics", 0.5);
    collect_quietly(29);
  }
  ASSERT_THAT(holding(), ElementsAre("full_gc_recurring"));
  EXPECT_THAT(first().evidence, HasSubstr("every 30 s, which stops the application for 500 ms"));
  EXPECT_THAT(first().remedy, HasSubstr("UseG1GC"));
  collect_quietly(50);
  EXPECT_THAT(holding(), IsEmpty());
}

TEST_P(GcFindings, AFullHeapIsTheCauseWhateverSetsOffItsCollections) {
  collect(40, 0.2, PauseKind::kFull, "G1 Humongous Allocation", 0.19, 985);
  pass(60);
  ASSERT_THAT(holding(), ElementsAre("heap_full"));
  EXPECT_THAT(first().evidence, HasSubstr("985 MiB of the heap's 1000 MiB"));
  EXPECT_THAT(first().remedy, HasSubstr(replayed() ? "jcmd PID " : "jcmd 4242 "));
  collect_quietly(15);
  EXPECT_THAT(holding(), IsEmpty());
}

TEST_P(GcFindings, GarbageThatOnlyYoungCollectionsHaveSeenIsNoFullHeap) {
  collect(20, 1, PauseKind::kYoung, "G1 Evacuation Pause", 0.01, 950);
  EXPECT_THAT(holding(), IsEmpty());
}

TEST_P(GcFindings, StallsAreTimed) {
  log_.info.collector = GcKind::kZgc;
  for (int stall = 0; stall < 40; ++stall) {
    pass(0.25);
    log_.stalls.push_back({.duration = Seconds(stall == 9 ? 0.263 : 0.07), .end_uptime = Seconds(uptime_)});
  }
  pass(1);
  ASSERT_THAT(holding(), ElementsAre("allocation_stalls"));
  EXPECT_THAT(first().evidence, HasSubstr("263 ms at the longest"));
}

TEST_P(GcFindings, AnOutOfMemoryErrorNamesWhatRanOut) {
  collect_quietly(3);
  log_.out_of_memory.push_back({.kind = OutOfMemoryKind::kMetaspace, .end_uptime = Seconds(uptime_)});
  collect_quietly(10);
  ASSERT_THAT(holding(), ElementsAre("out_of_memory"));
  EXPECT_THAT(first().remedy, HasSubstr("MaxMetaspaceSize"));
}

TEST_P(GcFindings, OnlyAReplayRemembersWhatHasPassed) {
  for (int round = 0; round < 2; ++round) {
    collect_quietly(100);
    collect(100, 0.2, PauseKind::kYoung, "G1 Evacuation Pause", 0.1);
  }
  collect_quietly(100);
  EXPECT_THAT(holding(), IsEmpty());
  ASSERT_EQ(figures_.past_findings.size(), replayed() ? 1U : 0U);
  for (const PastFinding& past : figures_.past_findings) {
    EXPECT_EQ(past.finding.name, "gc_overhead");
    EXPECT_EQ(past.stretches, 2);
    EXPECT_NEAR(past.first.uptime->count(), 105, 5);
    EXPECT_NEAR(past.last.uptime->count(), 248, 8);
  }
}

}  // namespace
}  // namespace jvmpulse
