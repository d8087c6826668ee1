#include "collectors/heap/heap_outlook_collector.h"

#include <cmath>

#include "collectors/heap/heap_history.h"
#include "tests/support/fake_jvm.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

constexpr double kOutlookMebibyte = 1024 * 1024;

class HeapOutlook : public LogCollectorTest<heap_outlook_plugin> {
 protected:
  HeapOutlook() { set_heap_max(200 * kOutlookMebibyte); }

  void set_heap_max(std::optional<double> max) { facts_.jvm_stats = JvmStats{.heap = MemoryUse{.max = max}}; }

  // A pause `seconds` after the previous one, in which time 20 MiB were allocated.
  std::string pause(std::string_view title, int mebibytes_after, int seconds = 1) {
    const int before = std::exchange(heap_, mebibytes_after) + 20;
    return pause_line(id_++, uptime_ += seconds, fmt::format("{} {}M->{}M(200M)", title, before, heap_), 1);
  }

  std::string young(int mebibytes_after, int seconds = 1) {
    return pause("Young (Normal) (G1 Evacuation Pause)", mebibytes_after, seconds);
  }

  // 20 s in which the heap grows by 5 MiB a second, up to the end of marking.
  void grow_and_mark() {
    for (int second = 1; second <= 20; ++second) tick(young(5 * second));
    tick(pause("Cleanup", 105, 0) + young(105));
  }

  int id_ = 0;
  int uptime_ = 0;
  int heap_ = 0;
};

TEST_F(HeapOutlook, GrowthCountsOnceMarkingHasFoundNothingWorthAMixedPause) {
  grow_and_mark();
  EXPECT_EQ(value(kHeapExhaustion), kAbsent);
  EXPECT_NEAR(figures_.heap_outlook.suspected_growth.value_or(0), 5 * kOutlookMebibyte, 1);
  EXPECT_EQ(tick(young(110)), Reason::kNone);
  EXPECT_FALSE(figures_.heap_outlook.suspected_growth);
  EXPECT_NEAR(value(kHeapGrowth), 5 * kOutlookMebibyte, 1);
  EXPECT_NEAR(value(kHeapExhaustion), 18, 1e-6);
  tick();
  EXPECT_NEAR(value(kHeapExhaustion), 17, 1e-6);
}

TEST_F(HeapOutlook, GrowthThatMixedPausesFreeIsNone) {
  grow_and_mark();
  for (const int heap : {104, 80, 50}) {
    tick(pause("Young (Mixed) (G1 Evacuation Pause)", heap));
    EXPECT_EQ(value(kHeapExhaustion), kAbsent);
  }
  tick(young(55));
  EXPECT_EQ(value(kHeapExhaustion), kAbsent);
}

TEST_F(HeapOutlook, AFullCollectionConfirmsGrowthAndARestartForgetsIt) {
  for (int second = 1; second <= 20; ++second) tick(young(5 * second));
  tick(pause("Full (Allocation Failure)", 105));
  EXPECT_NEAR(value(kHeapExhaustion), 19, 1e-6);
  id_ = uptime_ = 0;
  tick(young(110));
  EXPECT_EQ(value(kHeapExhaustion), kAbsent);
}

TEST_F(HeapOutlook, ShenandoahsNextCycleComesAtThePaceOfTheLast) {
  tick("[0.005s] Using Shenandoah\n");
  for (int cycle = 0; cycle < 3; ++cycle) {
    tick(pause_line(cycle, 4.0 * cycle + 1, "Init Mark", 0.1) +
         fmt::format("GC({}) Concurrent cleanup 50M->2M(64M) 0.1ms\n", cycle) +
         pause_line(cycle, 4.0 * cycle + 1.1, "Final Roots", 0.1));
  }
  tick();
  EXPECT_NEAR(value(kNextCollection), 3, 1e-6);
}

TEST_F(HeapOutlook, ParallelCannotFillItsSurvivorSpaces) {
  set_heap_max(180 * kOutlookMebibyte);
  tick("[0.005s] Using Parallel\n");
  for (int second = 1; second <= 20; ++second) tick(pause("Full (Ergonomics)", 5 * second));
  EXPECT_NEAR(value(kHeapExhaustion), 8, 1e-6);
}

TEST_F(HeapOutlook, UnderSerialTheEndIsNearBeforeTheOldGenerationIsFull) {
  set_heap_max(300 * kOutlookMebibyte);
  tick("[0.005s] Using Serial\n");
  // Of 200 MiB, at a rate that leaves hours until the whole heap is full.
  for (int left = 10; left <= 164; left += 2) tick(pause("Full (Allocation Failure)", left, 120));
  EXPECT_TRUE(figures_.heap_outlook.growth);
  EXPECT_FALSE(figures_.heap_outlook.is_end_near(figures_.heap.max));
  tick(pause("Full (Allocation Failure)", 166, 120));
  EXPECT_GT(value(kHeapExhaustion), 6000);
  EXPECT_TRUE(figures_.heap_outlook.is_end_near(figures_.heap.max));
}

TEST_F(HeapOutlook, SaysSoWhenTheMaximumIsUnknown) {
  set_heap_max({});
  grow_and_mark();
  EXPECT_EQ(tick(young(110)), Reason::kTooLittleLogDetail);
  EXPECT_NEAR(value(kHeapGrowth), 5 * kOutlookMebibyte, 1);
  EXPECT_EQ(figures_.heap_outlook.committed, 200 * kOutlookMebibyte);
  EXPECT_FALSE(figures_.heap_outlook.is_end_near(figures_.heap.max));
  EXPECT_EQ(value(kHeapExhaustion), kAbsent);
}

TEST_F(HeapOutlook, CountsDownToTheNextCollectionAndGivesUpWhenItIsLongOverdue) {
  for (int collection = 0; collection < 10; ++collection) tick(young(10, 4));
  for (const double seconds : {4, 3, 2, 1, 0, 0}) {
    EXPECT_NEAR(value(kNextCollection), seconds, 1e-6);
    tick();
  }
  for (int second = 0; second < 18; ++second) tick();
  EXPECT_EQ(value(kNextCollection), kAbsent);
}

TEST_F(HeapOutlook, DoesNotCountFromALiveJvmsBacklog) {
  const FileTree tree;
  const FakeJvm jvm(tree, 7, {"java"});
  facts_.subject = jvm.process.get();
  std::string backlog;
  for (int collection = 0; collection < 10; ++collection) backlog += young(10, 4);
  tick(backlog);
  EXPECT_EQ(value(kNextCollection), kAbsent);
  tick(young(10, 4));
  EXPECT_NEAR(value(kNextCollection), 4, 1e-6);
}

// G1 as its counters tell of it, in a heap of 200 that grows by 5 a second.
class CountedG1Course : public testing::Test {
 protected:
  using Marking = HistoryByPauses::Marking;

  void pause(PauseKind kind, std::int64_t after, bool old_shrank = false) {
    StreamedPause streamed{.pause = {.kind = kind, .heap_includes_old = old_shrank}, .step = {.end = now_}};
    if (kind == PauseKind::kYoung) {
      streamed.pause.heap = HeapChange{.after = after};
      streamed.step.end = ++now_;
    }
    course_.learn(streamed, 200, marking_);
  }
  void grow_to(std::int64_t size) {
    while (size_ < size) pause(PauseKind::kYoung, size_ += 5);
  }
  bool is_confirmed() const { return course_.course().forecast.confirmed(200, now_).has_value(); }

  Marking marking_ = Marking::kCounted;

 private:
  HistoryByPauses course_;
  double now_ = 0;
  std::int64_t size_ = 0;
};

TEST_F(CountedG1Course, MarkingThatFreesNothingConfirmsGrowth) {
  grow_to(100);
  pause(PauseKind::kConcurrent, 0);
  grow_to(105);
  EXPECT_FALSE(is_confirmed());
  grow_to(110);
  EXPECT_TRUE(is_confirmed());
}

TEST_F(CountedG1Course, TheFirstOfSeveralMixedPausesConfirmsNothing) {
  grow_to(100);
  for (const std::int64_t after : {98, 60, 20}) {
    pause(PauseKind::kYoung, after, true);
    EXPECT_FALSE(is_confirmed());
  }
}

TEST_F(CountedG1Course, Jdk8HasSurelyMarkedAHeapThatIsMostlyFull) {
  marking_ = Marking::kUnseen;
  grow_to(140);
  EXPECT_FALSE(is_confirmed());
  grow_to(145);
  EXPECT_TRUE(is_confirmed());
}

// A minor cycle each second, and a major one every 30 s. Returns when growth was first confirmed.
std::optional<int> confirmed_under_generational_zgc(double leak, double garbage, bool comes_of_age = false) {
  HistoryOfOldGeneration history;
  for (int now = 1; now <= 200; ++now) {
    const int majors = now / 30;
    const double old = leak * now + garbage * ((now - 1) % 30);
    const JvmStats stats{.gc = GcKind::kZgc,
                         .pools = {{"young", {.used = 300}}, {"old", {.used = old}}},
                         .collections = {{"young", 3.0 * now}, {"concurrent", 5.0 * majors}}};
    history.learn(stats, now, comes_of_age ? 900 : old + 100, 1000);
    if (history.confirmed(1000, now)) return now;
  }
  return std::nullopt;
}

TEST(GenerationalZgcsCourse, IsJudgedOnceAMajorCycleHasFreedWhatItFound) {
  EXPECT_EQ(confirmed_under_generational_zgc(4, 1), 91);
  EXPECT_EQ(confirmed_under_generational_zgc(0, 20), std::nullopt);
  EXPECT_EQ(confirmed_under_generational_zgc(4, 1, true), std::nullopt);
}

TEST(GenerationalZgcsCourse, StandsBetweenRareCyclesAndCountsWhatIsStillYoung) {
  HistoryOfOldGeneration history;
  for (int cycle = 1; cycle <= 8; ++cycle) {
    const JvmStats stats{.gc = GcKind::kZgc,
                         .pools = {{"young", {.used = 200}}, {"old", {.used = 50.0 * cycle}}},
                         .collections = {{"concurrent", 5.0 * cycle}}};
    history.learn(stats, 50.0 * cycle, 200 + 50.0 * cycle, 1000);
  }
  EXPECT_NEAR(history.confirmed(1000, 400).value_or(Exhaustion{}).seconds, 400, 1);
  EXPECT_NEAR(history.confirmed(1000, 650).value_or(Exhaustion{}).seconds, 150, 1);
}

TEST(FewOldCollections, ThreeThatRiseSteadilyConfirmALeakAndAStepDoesNot) {
  const auto growth_of = [](std::initializer_list<double> sizes) {
    HeapHistory history;
    double time = 0;
    for (const double size : sizes) history.observe({time += 80, size}, true, 400);
    return history.confirmed(400, time).value_or(Exhaustion{}).growth_per_second;
  };
  EXPECT_NEAR(growth_of({224, 272, 340}), 0.725, 1e-9);
  EXPECT_EQ(growth_of({224, 230, 340}), 0);
  EXPECT_EQ(growth_of({224, 330, 340}), 0);
  EXPECT_EQ(growth_of({224, 272, 340, 230}), 0);
}

// It allocates 20 a second, of which 1 stays, and a cycle ends every 2.7 s.
TEST(ShenandoahsCourse, LeavesOutWhatWasAllocatedBetweenACycleAndTheTick) {
  HistoryByTicks course;
  for (int now = 1; now <= 50; ++now) {
    const double cycle = 2.7 * std::floor(now / 2.7);
    const JvmStats stats{.gc = GcKind::kShenandoah,
                         .heap = MemoryUse{.used = cycle + 20 * (now - cycle)},
                         .cycle_ended_at = Seconds(1000 + cycle)};
    course.learn(stats, now, Seconds(1000 + now), 100);
    const auto newest = course.course().newest.value_or(GrowthTrend::Point{});
    ASSERT_NEAR(newest.size, newest.time, 1e-6) << now;
  }
  EXPECT_NEAR(course.course().forecast.confirmed(100, 50).value_or(Exhaustion{}).seconds, 50, 1e-3);
}

}  // namespace
}  // namespace jvmpulse
