#include <gtest/gtest.h>

#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

// Puts `GC(id) ` before each line.
std::string with_gc_id(int id, std::string_view lines) {
  std::string text;
  for (const char c : lines) {
    if (text.empty() || text.back() == '\n') text += "GC(" + std::to_string(id) + ") ";
    text += c;
  }
  return text;
}

GcPause last_g1_pause(const std::string& text) {
  const GcLogBatch batch = read_gc_log_text(text);
  return batch.pauses.empty() ? GcPause{} : batch.pauses.back();
}

constexpr std::string_view kMixedPauseOf21 = R"(Pause Young (Mixed) (G1 Evacuation Pause)
Using 4 workers of 8 for evacuation
Total refinement: 20.00ms, refined: 5000, precleaned: 1748, dirtied: 3000
Start choosing CSet. Pending cards: 1500 target pause time: 30.00ms
Added young regions to CSet. Eden: 10 regions, Survivors: 2 regions, predicted eden time: 3.00ms, predicted base time: 14.00ms, target pause time: 30.00ms
Finish adding marking candidates to collection set. Initial: 3, optional: 1, predicted initial time: 18.00ms, predicted optional time: 9.00ms
Prepared 1 regions out of 1 for optional evacuation. Total predicted time: 2.000ms
GC refinement: goal: 1624 + 129 / 3.00ms, actual: 1533 / 1.74ms,
  Pre Evacuate Collection Set: 0.40ms
    Choose Collection Set: 0.10ms
  Merge Heap Roots: 0.50ms
    Remembered Sets (ms):    Min: 0.00, Avg: 0.10, Max: 0.20, Diff: 0.20, Sum: 0.40, Workers: 4
      Eager Reclaim (ms):    skipped
      Merged Cards           Min: 0, Avg: 1750.0, Max: 7000, Diff: 7000, Sum: 7000, Workers: 4
    Log Buffers (ms):        Min: 0,00, Avg: 0,03, Max: 0,07, Diff: 0,07, Sum: 0,12, Workers: 4
      Dirty Cards:           Min: 0, Avg: 350,0, Max: 1400, Diff: 1400, Sum: 1400, Workers: 4
  Evacuate Collection Set: 20.00ms
    Scan Heap Roots (ms):    Min: 4.00, Avg: 5.00, Max: 6.00, Diff: 2.00, Sum: 20.00, Workers: 4
      Scanned Cards:         Min: 1000, Avg: 1150.0, Max: 1300, Diff: 300, Sum: 4600, Workers: 4
      Found Roots:           Min: 1, Avg: 25.0, Max: 50, Diff: 49, Sum: 100, Workers: 4
    Object Copy (ms):        Min: 11.00, Avg: 12.00, Max: 13.00, Diff: 2.00, Sum: 48.00, Workers: 4
    Termination (ms):        Min: 0.00, Avg: 2.00, Max: 4.00, Diff: 4.00, Sum: 8.00, Workers: 4
      Termination Attempts:  Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 4, Workers: 4
  Evacuate Optional Collection Set: 2.00ms
    Optional Scan Heap Roots (ms): Min: 1.00, Avg: 1.00, Max: 1.00, Diff: 0.00, Sum: 4.00, Workers: 4
      Scanned Cards:         Min: 100, Avg: 100.0, Max: 100, Diff: 0, Sum: 400, Workers: 4
  Post Evacuate Collection Set: 0.60ms
        Copied Bytes         Min: 1, Avg: 1250000.0, Max: 2, Diff: 1, Sum: 5000000, Workers: 4
      Free Collection Set (ms): Min: 0.16, Avg: 0.16, Max: 0.16, Diff: 0.00, Sum: 0.64, Workers: 4
  Other: 0.30ms
Pause Young (Mixed) (G1 Evacuation Pause) 144M->130M(256M) 24.055ms
)";

TEST(G1Lines, TimesAreMeansAndCountsAreSumsWithOptionalRoundsAdded) {
  const GcPause pause = last_g1_pause(with_gc_id(5, kMixedPauseOf21));
  ASSERT_TRUE(pause.g1);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->evacuate), 22);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->card_merge), 0.13);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->card_scan), 6);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->object_copy), 12);
  EXPECT_DOUBLE_EQ(in_ms(pause.stall), 8);
  EXPECT_EQ(pause.g1->merged_cards, 7000);
  EXPECT_EQ(pause.g1->logged_cards, 1400);
  EXPECT_EQ(pause.g1->scanned_cards, 5000);
  EXPECT_EQ(pause.g1->found_roots, 100);
  EXPECT_EQ(pause.copied_bytes, 5000000);
  EXPECT_EQ(pause.workers, 4);
}

TEST(G1Lines, ReadsTheCollectionSetAndTheJvmsPrediction) {
  const GcPause pause = last_g1_pause(with_gc_id(5, kMixedPauseOf21));
  ASSERT_TRUE(pause.g1);
  EXPECT_DOUBLE_EQ(in_ms(pause.jvm_prediction), 3 + 14 + 18 + 2);
  EXPECT_DOUBLE_EQ(in_ms(pause.pause_goal), 30);
  EXPECT_EQ(pause.g1->pending_cards, 1500);
  EXPECT_EQ(pause.g1->buffered_cards, 129);
  EXPECT_EQ(pause.g1->refined_cards, 5000);
  EXPECT_EQ(pause.g1->dirtied_cards, 3000);
  EXPECT_EQ(pause.g1->old_regions, 4);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->old_overhead), 0.16 * 4 / 16);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->young_overhead), 0.1 + 0.16 * 12 / 16);
}

TEST(G1Lines, DirtyCardsCountUnderTheirParentAndJdk17LosesItsMixedPrediction) {
  const GcPause pause = last_g1_pause(with_gc_id(
      5,
      R"(Added young regions to CSet. Eden: 8 regions, Survivors: 4 regions, predicted eden time: 2.14ms, predicted base time: 13.25ms
Finish choosing collection set old regions. Initial: 7, optional: 0, predicted old time: 0.00ms
    Remembered Sets (ms):  Min: 0.1, Avg: 0.1, Max: 0.1, Diff: 0.0, Sum: 0.1, Workers: 1
      Dirty Cards:         Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 100, Workers: 1
    Hot Card Cache (ms):   Min: 0.1, Avg: 0.1, Max: 0.1, Diff: 0.0, Sum: 0.1, Workers: 1
      Dirty Cards:         Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 20, Workers: 1
    Log Buffers (ms):      Min: 0.1, Avg: 0.1, Max: 0.1, Diff: 0.0, Sum: 0.1, Workers: 1
      Dirty Cards:         Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 3, Workers: 1
To-space exhausted
Pause Young (Mixed) (G1 Evacuation Pause) 133M->122M(256M) 14.771ms
)"));
  ASSERT_TRUE(pause.g1);
  EXPECT_EQ(pause.g1->merged_cards, 100);
  EXPECT_EQ(pause.g1->logged_cards, 23);
  EXPECT_FALSE(pause.jvm_prediction);
  EXPECT_TRUE(pause.evacuation_failed);
}

TEST(G1Lines, InfersTheRegionSizeOfARotatedLog) {
  const GcPause pause = last_g1_pause(with_gc_id(900, R"(Eden regions: 50->0(50)
Survivor regions: 2->3(7)
Old regions: 40->42
Humongous regions: 8->8
Pause Young (Normal) (G1 Evacuation Pause) 380M->190M(8192M) 5.0ms
)"));
  ASSERT_TRUE(pause.g1);
  EXPECT_EQ(pause.g1->region_bytes, megabytes(4));
  EXPECT_EQ(pause.promoted_bytes, megabytes(8));
  EXPECT_EQ(pause.g1->surviving_bytes, megabytes(20));
}

TEST(G1Lines, PhasesOfAPauseWhoseEndWasDroppedNeverLandOnTheNext) {
  const GcLogBatch batch = read_gc_log_text(
      "GC(1) Pause Young (Normal) (G1 Evacuation Pause)\nGC(1)   Evacuate Collection Set: 50.0ms\n"
      "[0.262s][warning][  ] 22 messages dropped due to async logging\n"
      "GC(2)   Other: 0.1ms\nGC(2) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 1.0ms\n"
      "GC(3)   Other: 0.2ms\nGC(3) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 1.0ms\n");
  EXPECT_EQ(batch.losses.dropped_messages, 22U);
  ASSERT_EQ(batch.pauses.size(), 2U);
  EXPECT_FALSE(batch.pauses[0].g1->evacuate);
  EXPECT_FALSE(batch.pauses[0].g1->other) << "some of this pause's lines may be among those dropped";
  EXPECT_DOUBLE_EQ(in_ms(batch.pauses[1].g1->other), 0.2);
}

TEST(G1Lines, Jdk26HasASecondCardTableInPlaceOfLogBuffers) {
  const GcPause pause =
      read_gc_log_text(R"(GC(3) Refinement: sweep: 2.50ms, yield: 0.50ms refined: 700, dirtied: 0
GC(3) Generate dirty cards rate: 9.00 cards/ms dirtying time 100.00 (start 0.00 end 100.00 yield 0.00) dirtied 900 (pending 200 during_gc 0)
GC(3)     Remembered Sets (ms):          Min: 0.10, Avg: 0.20, Max: 0.30, Diff: 0.20, Sum: 0.40, Workers: 2
GC(3)       Merged From RS Cards:          Min: 10, Avg: 15.0, Max: 20, Diff: 10, Sum: 30, Workers: 2
GC(3)       Sweep (ms):                    Min: 0.05, Avg: 0.05, Max: 0.05, Diff: 0.00, Sum: 0.10, Workers: 2
GC(3)     Scan Heap Roots (ms):          Min: 1.00, Avg: 1.00, Max: 1.00, Diff: 0.00, Sum: 2.00, Workers: 2
GC(3)       Pending Cards:                 Min: 100, Avg: 100.0, Max: 100, Diff: 0, Sum: 200, Workers: 2
GC(3)       Scanned Cards:                 Min: 120, Avg: 120.0, Max: 120, Diff: 0, Sum: 240, Workers: 2
GC(3)     Object Copy (ms):              Min: 0.00, Avg: 0.22, Max: 0.43, Diff: 0.43, Sum: 0.43, Workers: 2
GC(3)         Pending Cards:                 Min: 0, Avg: 4.0, Max: 8, Diff: 8, Sum: 8, Workers: 2
GC(3) Pause Young (Normal) (G1 Evacuation Pause) 9M->3M(19M) 2.209ms
)")
          .pauses.at(0);
  ASSERT_TRUE(pause.g1);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->card_merge), 0.25);
  EXPECT_EQ(pause.g1->merged_cards, 30);
  EXPECT_EQ(pause.g1->logged_cards, 200);
  EXPECT_EQ(pause.g1->scanned_cards, 240);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->refine_time), 2);
  EXPECT_EQ(pause.g1->refined_cards, 700);
  EXPECT_EQ(pause.g1->dirtied_cards, 900);
}

}  // namespace
}  // namespace jvmpulse
