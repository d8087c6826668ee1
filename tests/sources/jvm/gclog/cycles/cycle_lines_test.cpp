#include <gtest/gtest.h>

#include <string_view>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

GcCycle only_cycle(std::string_view text) {
  const GcLogBatch batch = read_gc_log_text(text);
  EXPECT_EQ(batch.cycles.size(), 1U) << text;
  return batch.cycles.empty() ? GcCycle{} : batch.cycles.front();
}

TEST(CycleLines, ZgcAtPlainXlogGcHasCyclesButNoPauses) {
  const GcCycle cycle = only_cycle("[7.0s] GC(4) Garbage Collection (Proactive) 30M(12%)->10M(4%)\n");
  EXPECT_EQ(cycle.cause, "Proactive");
  EXPECT_EQ(cycle.heap.value().before, megabytes(30));
  EXPECT_EQ(in_ms(cycle.end_uptime), 7000);
  EXPECT_FALSE(cycle.duration);
}

TEST(CycleLines, AZgcCycleIsTimedByItsLineOrItsStart) {
  const GcCycle minor = only_cycle("[7.0s] GC(4) Minor Collection (Timer) 30M(12%)->10M(4%) 0.250s\n");
  EXPECT_EQ(in_ms(minor.duration), 250);
  EXPECT_FALSE(minor.heap_includes_old);
  const GcCycle whole = only_cycle(
      "[6.5s] GC(4) Garbage Collection (Timer)\n[6.5s] GC(4) Pause Mark Start 0.1ms\n"
      "[7.0s] GC(4) Garbage Collection (Timer) 30M(12%)->10M(4%)\n");
  EXPECT_EQ(in_ms(whole.duration), 500);
}

TEST(CycleLines, ShenandoahsCycleEndsWithItsLastCleanup) {
  GcLogReader reader;
  reader.feed(
      "[0.0s] Using Shenandoah\n[1.0s] Trigger: Explicit GC request (System.gc())\n[1.25s] GC(0) Concurrent "
      "reset 250ms\n"
      "[1.3s] GC(0) Pause Init Mark 1ms\n[2.0s] GC(0) Pause Final Mark 1ms\n"
      "[2.0s] GC(0) Concurrent cleanup 69M->60M(256M) 0.1ms\n[3.0s] GC(0) Pause Final Update Refs 1ms\n"
      "[3.0s] GC(0) Concurrent cleanup 80M->10M(256M) 0.1ms\n[3.1s] GC(0) Concurrent reset after collect "
      "1ms\n");
  const GcCycle cycle = reader.take().cycles.at(0);
  EXPECT_EQ(cycle.cause, "System.gc()");
  EXPECT_EQ(in_ms(cycle.duration), 2000);
  EXPECT_EQ(in_ms(cycle.end_uptime), 3000);
  EXPECT_EQ(cycle.heap.value().before, megabytes(80));
  EXPECT_EQ(cycle.heap.value().after, megabytes(10));
  reader.finish();
  EXPECT_TRUE(reader.take().cycles.empty());
}

TEST(CycleLines, AShenandoahCycleWithNothingToMoveIsNotLost) {
  const GcCycle cycle = only_cycle(
      "1.000: [Pause Init Mark, 1.000 ms]\n2.000: [Pause Final Mark, 1.000 ms]\n"
      "2.000: [Concurrent cleanup 90M->9M(256M), 0.092 ms]\n");
  EXPECT_NEAR(in_ms(cycle.duration), 1001, 1e-9);
  EXPECT_EQ(cycle.heap.value().after, megabytes(9));
}

TEST(CycleLines, G1sMarkingHasTheCauseOfThePauseThatBeganIt) {
  for (const char* text :
       {"[1.0s] GC(1) Pause Young (Concurrent Start) (G1 Humongous Allocation) 9M->9M(64M) 1ms\n"
        "[1.0s] GC(2) Concurrent Mark Cycle\n[1.2s] GC(2) Concurrent Mark 200ms\n[1.3s] GC(2) Pause Remark "
        "1ms\n"
        "[1.4s] GC(2) Pause Cleanup 1ms\n[1.5s] GC(2) Concurrent Mark Cycle 500ms\n",
        "0.750: [GC pause (G1 Humongous Allocation) (young) (initial-mark) 9M->9M(64M), 0.25 secs]\n"
        "1.000: [GC concurrent-mark-start]\n1.200: [GC concurrent-mark-end, 0.2 secs]\n1.200: [GC remark, "
        "0.1 secs]\n"
        "1.375: [GC cleanup 9M->8M(64M), 0.125 secs]\n1.500: [GC concurrent-cleanup-end, 0.0 secs]\n"}) {
    const GcCycle cycle = only_cycle(text);
    EXPECT_EQ(cycle.cause, "G1 Humongous Allocation");
    EXPECT_EQ(in_ms(cycle.duration), 500);
    EXPECT_FALSE(cycle.heap);
  }
}

TEST(CycleLines, CmsRunsFromItsInitialMarkToItsReset) {
  for (const char* text :
       {"[0.0s] Using Concurrent Mark Sweep\n[1.25s] GC(1) Pause Initial Mark 9M->9M(64M) 250ms\n"
        "[2.0s] GC(1) Pause Remark 9M->9M(64M) 1ms\n[3.0s] GC(1) Concurrent Reset 1ms\n",
        "1.000: [GC (CMS Initial Mark) [1 CMS-initial-mark: 5K(9K)] 6K(18K), 0.25 secs]\n"
        "2.000: [CMS-concurrent-mark: 0.1/0.7 secs]\n3.000: [CMS-concurrent-reset: 0.1/0.1 secs]\n"}) {
    EXPECT_EQ(in_ms(only_cycle(text).duration), 2000) << text;
  }
}

}  // namespace
}  // namespace jvmpulse
