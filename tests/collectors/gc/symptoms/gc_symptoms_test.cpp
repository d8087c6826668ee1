#include <gtest/gtest.h>

#include "tests/support/lone_collector.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// A JVM with counters and no log, whose output is a file.
class LiveSymptoms : public testing::Test {
 protected:
  void tick(int count = 1) {
    for (; count > 0; --count) {
      facts_.now += 1s;
      facts_.jvm_stats = stats;
      facts_.output = output;
      facts_.options = LaunchOptions{};
      stats.pauses->clear();
      output.errors.clear();
      Report report;
      collector_.collect(facts_, {}, figures, report);
    }
  }

  void collect_in_full(const char* cause) {
    const GcPause pause{
        .kind = PauseKind::kFull, .cause = cause, .duration = 0.01s, .end_uptime = facts_.now};
    stats.pauses->push_back({.pause = pause});
  }

  GcSymptoms symptoms() const { return figures.gc_symptoms.now.value_or(GcSymptoms{}); }

  JvmStats stats{.gc = GcKind::kParallel, .pauses = std::vector<CountedPause>()};
  OutputReading output;
  Figures figures;

 private:
  Facts facts_{.now = 1h};
  LoneCollector collector_{"findings"};
};

TEST_F(LiveSymptoms, AQuotedErrorNeedsMoreThanARoutineFullCollection) {
  tick();
  for (int round = 0; round < 30; ++round) {
    collect_in_full("Ergonomics");
    output.errors.push_back({.form = ErrorForm::kQuoted});
    tick(5);
    EXPECT_FALSE(symptoms().out_of_memory);
  }

  output.errors.push_back({.form = ErrorForm::kQuoted});
  tick();
  collect_in_full("Allocation Failure");
  collect_in_full("Allocation Failure");
  tick();
  EXPECT_FALSE(figures.gc_symptoms.new_errors.empty());
  tick(290);
  EXPECT_EQ(symptoms().out_of_memory, OutOfMemoryKind::kHeap);
  tick(20);
  EXPECT_FALSE(symptoms().out_of_memory);
}

TEST_F(LiveSymptoms, EachKindOfErrorNeedsItsOwnSign) {
  tick();
  for (const auto& [kind, cause] : {std::pair(OutOfMemoryKind::kDirectMemory, "System.gc()"),
                                    {OutOfMemoryKind::kMetaspace, "Metadata GC Threshold"},
                                    {OutOfMemoryKind::kHeap, "Allocation Failure"}}) {
    output.errors.push_back({.kind = kind, .form = ErrorForm::kUncaught});
    tick(3);
    EXPECT_NE(symptoms().out_of_memory, kind);
    collect_in_full(cause);
    tick();
    EXPECT_EQ(symptoms().out_of_memory, kind);
  }
}

TEST_F(LiveSymptoms, AConcurrentCollectorIsInDoubtOnlyWhileItsCountersSuggestStalls) {
  stats.gc = GcKind::kShenandoah;
  const auto show = [&](double used, const char* cause, int seconds) {
    stats.heap = MemoryUse{.used = used, .committed = 100, .max = 100};
    stats.current_cause = cause;
    tick(seconds);
  };
  for (int cycle = 0; cycle < 20; ++cycle) {
    show(93, "Concurrent GC", 1);
    show(30, "", 2);
    EXPECT_FALSE(symptoms().may_fall_behind);
  }
  for (int cycle = 0; cycle < 5; ++cycle) {
    show(50, "Concurrent GC", 1);
    show(94, "Concurrent GC", 6);
    EXPECT_TRUE(symptoms().may_fall_behind);
    EXPECT_FALSE(symptoms().full_heap);
  }
  show(94, "Concurrent GC", 6);
  EXPECT_TRUE(symptoms().full_heap);
}

}  // namespace
}  // namespace jvmpulse
