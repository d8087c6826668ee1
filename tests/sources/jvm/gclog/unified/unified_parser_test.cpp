#include <gtest/gtest.h>

#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kYoungLine =
    "GC(7) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 8.244ms\n";

GcPause only_unified_pause(const std::string& text) {
  const GcLogBatch batch = read_gc_log_text(text);
  EXPECT_EQ(batch.info.format, GcLogFormat::kUnified) << text;
  EXPECT_EQ(batch.pauses.size(), 1U) << text;
  return batch.pauses.empty() ? GcPause{} : batch.pauses.front();
}

TEST(UnifiedParser, ReadsAPauseWithItsHeapAndCpu) {
  const GcPause pause = only_unified_pause("[1.5s][info][gc] " + std::string(kYoungLine) +
                                           "[1.5s][info][gc,cpu] GC(7) User=0.02s Sys=0.01s Real=0.01s\n");
  EXPECT_EQ(pause.kind, PauseKind::kYoung);
  EXPECT_EQ(pause.cause, "G1 Evacuation Pause");
  EXPECT_DOUBLE_EQ(in_ms(pause.duration), 8.244);
  ASSERT_TRUE(pause.heap);
  EXPECT_EQ(pause.heap->before, megabytes(9));
  EXPECT_EQ(pause.heap->after, megabytes(2));
  EXPECT_EQ(pause.heap->capacity, megabytes(64));
  EXPECT_DOUBLE_EQ(in_ms(pause.user_cpu), 20);
  EXPECT_DOUBLE_EQ(in_ms(pause.system_cpu), 10);
}

TEST(UnifiedParser, TakesUptimeFromAnyDecoration) {
  for (const std::string decorations :
       {"[1.500s] ", "[1,500s][info ][gc     ] ", "[1500ms] ", "[1500000000ns][17][18][info] ",
        "[host-1][88000000000000ns][1500000000ns] ", "[1.500s][88000000000000ns] ",
        "Downloading... [1.500s][info][gc] ", "2026-01-01T00:00:00Z stdout F [1.500s][gc] "}) {
    EXPECT_DOUBLE_EQ(in_ms(only_unified_pause(decorations + std::string(kYoungLine)).end_uptime), 1500)
        << decorations;
  }
}

TEST(UnifiedParser, TakesWallTimeFromAnyDecoration) {
  for (const std::string decorations : {"[2023-11-14T22:13:20.250+0000] ", "[2023-11-15T03:43:20.250+0530] ",
                                        "[2023-11-14T18:43:20,250-0330] ", "[1700000000250ms] "}) {
    const GcPause pause = only_unified_pause(decorations + std::string(kYoungLine));
    EXPECT_DOUBLE_EQ(in_ms(pause.end_time), 1700000000250) << decorations;
    EXPECT_FALSE(pause.end_uptime);
  }
}

TEST(UnifiedParser, NeedsNoDecorations) {
  const GcPause pause = only_unified_pause("Using G1\n" + std::string(kYoungLine));
  EXPECT_DOUBLE_EQ(in_ms(pause.duration), 8.244);
  EXPECT_FALSE(pause.end_uptime);
}

TEST(UnifiedParser, ReadsALogAsPeopleSaveIt) {
  const GcPause pause = only_unified_pause(
      "\xEF\xBB\xBF[0.005s][info][gc] Using G1\r\n\r\nStarted in [3] s\r\n"
      "[0.105s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 1,470ms \r\nbye");
  EXPECT_DOUBLE_EQ(in_ms(pause.duration), 1.47);
  EXPECT_DOUBLE_EQ(in_ms(pause.end_uptime), 105);
  EXPECT_TRUE(pause.first_since_start);
}

TEST(UnifiedParser, TellsKindAndCauseFromEveryTitle) {
  struct Case {
    std::string title;
    PauseKind kind;
    std::string cause;
    bool failed = false;
  };
  for (const Case& expected : std::vector<Case>{
           {"Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Allocation / Pinned) 9M->2M(64M)",
            PauseKind::kMixed, "G1 Evacuation Pause", true},
           {"Pause Young (Prepare Mixed) (G1 Preventive Collection) (Never Seen) [new] 9M->2M(64M)",
            PauseKind::kYoung, "G1 Preventive Collection"},
           {"Pause Young (Concurrent Start) (System.gc()) 9M->2M(64M)", PauseKind::kYoung, "System.gc()"},
           {"Pause Initial Mark (G1 Humongous Allocation) 9M->2M(64M)", PauseKind::kYoung,
            "G1 Humongous Allocation"},
           {"Pause Mixed (G1 Evacuation Pause) 9M->2M(64M)", PauseKind::kMixed, "G1 Evacuation Pause"},
           {"Pause Full (System.gc()) 9M->2M(64M)", PauseKind::kFull, "System.gc()"},
           {"Pause Initial Mark 9M->9M(64M)", PauseKind::kInitialMark, ""},
           {"Pause Cleanup 9M->9M(64M)", PauseKind::kCleanup, ""},
           {"Y: Pause Mark Start (Major)", PauseKind::kInitialMark, ""},
           {"O: Pause Relocate Start", PauseKind::kRelocate, ""},
           {"Pause Final Mark (process weakrefs) (unload classes)", PauseKind::kRemark, ""},
           {"Pause Init Update Refs", PauseKind::kUpdateRefs, ""},
           {"Pause Degenerated GC (Mark) 9M->2M(64M)", PauseKind::kDegenerated, ""},
           {"Pause Yet To Be Invented", PauseKind::kOther, ""}}) {
    const GcPause pause = only_unified_pause("[1.0s] GC(3) " + expected.title + " 2.5ms\n");
    EXPECT_EQ(pause.kind, expected.kind) << expected.title;
    EXPECT_EQ(pause.cause, expected.cause) << expected.title;
    EXPECT_EQ(pause.evacuation_failed, expected.failed) << expected.title;
    EXPECT_DOUBLE_EQ(in_ms(pause.duration), 2.5) << expected.title;
  }
}

TEST(UnifiedParser, CountsNeitherConcurrentWorkNorStatistics) {
  const GcLogBatch batch = read_gc_log_text(
      "[1s] GC(3) Concurrent Mark Cycle 55.1ms\n[1s] Allocation Stall (main) 6.722ms\n"
      "[1s] Pause Init Mark (G)   141 us\n[1s]   Phase: Pause Mark End   0.1 / 0.2 ms\n");
  EXPECT_TRUE(batch.pauses.empty());
  EXPECT_EQ(batch.losses.unreadable_records, 0U);
}

constexpr std::string_view kNestedStarts =
    "GC(11) Pause Young (Allocation Failure)\nGC(12) Pause Full (Allocation Failure)\n";
constexpr std::string_view kInnerEnd = "GC(12) Pause Full (Allocation Failure) 201M->98M(247M) 209.615ms\n";
constexpr std::string_view kOuterEnd = "GC(11) Pause Young (Allocation Failure) 201M->98M(247M) 209.727ms\n";

TEST(UnifiedParser, AFullPauseInsideAYoungOneIsOneFullPause) {
  for (const std::string_view starts : {kNestedStarts, std::string_view()}) {
    const GcPause pause = only_unified_pause(std::string(starts).append(kInnerEnd).append(kOuterEnd));
    EXPECT_EQ(pause.kind, PauseKind::kFull);
    EXPECT_DOUBLE_EQ(in_ms(pause.duration), 209.727);
  }
}

TEST(UnifiedParser, WaitsForTheOuterPauseWhenTheWriterRests) {
  GcLogReader reader;
  reader.feed(std::string(kNestedStarts).append(kInnerEnd));
  reader.settle();
  EXPECT_TRUE(reader.take().pauses.empty());
  reader.feed(kOuterEnd);
  reader.settle();
  EXPECT_EQ(reader.take().pauses.size(), 1U);
}

TEST(UnifiedParser, AYoungPauseInsideACmsRemarkIsPartOfIt) {
  const GcPause pause = only_unified_pause(
      "GC(4) Pause Remark\nGC(5) Pause Young (CMS Final Remark)\n"
      "GC(5) Pause Young (CMS Final Remark) 9M->2M(64M) 3.0ms\nGC(5) User=0.01s Sys=0.00s Real=0.00s\n"
      "GC(4) Pause Remark 9M->2M(64M) 7.0ms\n");
  EXPECT_EQ(pause.kind, PauseKind::kRemark);
  EXPECT_DOUBLE_EQ(in_ms(pause.duration), 7);
}

TEST(UnifiedParser, WorksOutWhatAGenerationalCollectorMoved) {
  const GcPause pause = only_unified_pause(
      "GC(3) DefNew: 700K(800K)->60K(800K) Eden: 640K(640K)->0K(640K) From: 60K(80K)->60K(80K)\n"
      "GC(3) Tenured: 1000K(2000K)->1100K(2000K)\nGC(3) Pause Young (Allocation Failure) 2M->1M(3M) 1.0ms\n");
  EXPECT_EQ(pause.promoted_bytes, 100 * 1024);
  EXPECT_EQ(pause.copied_bytes, 160 * 1024);
}

TEST(UnifiedParser, AFailedPromotionBelongsToItsYoungPauseWithOrWithoutAnId) {
  for (const std::string id : {"GC(1) ", ""}) {
    const GcLogBatch batch = read_gc_log_text("GC(1) Pause Young (Allocation Failure)\n" + id +
                                              "Promotion failed\nGC(1) Pause Young (Allocation Failure) "
                                              "1ms\nGC(2) Pause Young (Allocation Failure) 1ms\n");
    EXPECT_TRUE(batch.pauses.at(0).evacuation_failed);
    EXPECT_FALSE(batch.pauses.at(1).evacuation_failed);
  }
}

TEST(UnifiedParser, TheNextPauseCarriesWhatAZgcCycleFreed) {
  const GcLogBatch batch = read_gc_log_text(
      "GC(0) Garbage Collection (Warmup) 30M(12%)->10M(4%)\nGC(1) Garbage Collection (Allocation Stall)\n"
      "GC(1) Pause Mark Start 0.01ms\nGC(1) Reclaimed:    -     -    20M (8%)   95M (37%)   -   -\n"
      "GC(1) Garbage Collection (Allocation Stall) 100M(39%)->20M(8%)\nGC(2) Pause Mark Start 0.01ms\n");
  ASSERT_EQ(batch.pauses.size(), 2U);
  EXPECT_EQ(batch.pauses[0].cause, "Allocation Stall");
  EXPECT_EQ(batch.pauses[1].heap->after, megabytes(20));
  EXPECT_TRUE(batch.pauses[1].heap_includes_old);
  EXPECT_EQ(batch.pauses[1].allocated_bytes, megabytes(95 + 20 - 10));
}

TEST(UnifiedParser, OnlyTheLastCleanupOfAShenandoahCycleLeavesTheLiveSize) {
  const GcLogBatch batch = read_gc_log_text(
      "GC(0) Pause Final Mark 0.1ms\nGC(0) Concurrent cleanup 50M->20M(64M) 0.1ms\n"
      "GC(0) Pause Init Update Refs 0.1ms\nGC(0) Pause Final Update Refs 0.1ms\n"
      "GC(0) Concurrent cleanup 22M->3M(64M) 0.1ms\n"
      "GC(1) Pause Init Mark 0.1ms\nGC(1) Pause Final Mark 0.1ms\n"
      "GC(1) Concurrent cleanup 15M->2M(64M) 0.1ms\nGC(1) Pause Final Roots 0.1ms\n");
  std::vector<std::int64_t> live_sizes;
  for (const GcPause& pause : batch.pauses) {
    if (pause.heap && pause.heap_includes_old) live_sizes.push_back(pause.heap->after);
  }
  EXPECT_EQ(live_sizes, (std::vector{megabytes(3), megabytes(2)}));
}

TEST(UnifiedParser, ReadsTheHeader) {
  const GcLogInfo info = read_gc_log_text(
                             "[0.0s][gc] Using Parallel\n[0.0s][gc,init] Version: 21.0.10+7-LTS (release)\n"
                             "[0.0s][gc,init] Heap Max Capacity: 2G\n[0.0s][gc,init] Parallel Workers: 8\n")
                             .info;
  EXPECT_EQ(info.vm, "hotspot");
  EXPECT_EQ(info.collector, GcKind::kParallel);
  EXPECT_EQ(info.version, "21.0.10");
  EXPECT_EQ(info.max_heap_bytes, megabytes(2048));
  EXPECT_EQ(info.max_workers, 8);
}

TEST(UnifiedParser, NoticesARestartByHeaderClockOrId) {
  const std::string young(kYoungLine);
  const std::string first = "GC(0) Pause Young (Allocation Failure) 9M->2M(64M) 1.0ms\n";
  const auto texts = {young + "Using Serial\n" + first, "[9s] " + young + "[1s] " + first, young + first};
  for (const std::string& text : texts) {
    const GcLogBatch batch = read_gc_log_text(text);
    ASSERT_EQ(batch.pauses.size(), 2U) << text;
    EXPECT_FALSE(batch.pauses[0].follows_restart) << text;
    EXPECT_TRUE(batch.pauses[1].follows_restart) << text;
    EXPECT_NE(batch.info.collector, GcKind::kG1) << text;
  }
}

TEST(UnifiedParser, ALogCutInMidRecordGivesAllThatIsWhole) {
  const std::string second =
      "GC(8) Pause Full (System.gc())\nGC(8) Pause Full (System.gc()) 9M->2M(64M) 12.5ms";
  for (std::size_t length = std::string_view("GC(8) Pause F").size(); length < second.size(); ++length) {
    const GcLogBatch batch = read_gc_log_text(std::string(kYoungLine) + second.substr(0, length));
    EXPECT_EQ(batch.pauses.size(), 1U) << length;
    EXPECT_GE(batch.losses.unreadable_records, 1U) << length;
  }
  EXPECT_EQ(read_gc_log_text(std::string(kYoungLine) + second).pauses.size(), 2U);
}

}  // namespace
}  // namespace jvmpulse
