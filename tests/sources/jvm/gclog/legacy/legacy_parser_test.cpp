#include <gtest/gtest.h>

#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kParallelYoung =
    "2023-11-14T22:13:20.000+0000: 5.000: [GC (Allocation Failure) [PSYoungGen: 900K->100K(1000K)] "
    "1900K->1150K(4000K), 0.0125000 secs] [Times: user=0.02 sys=0.01, real=0.01 secs] \n";

constexpr std::string_view kBanner =
    "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90.0.19) (1.8.0_472-b08), built on "
    "Oct 4\n"
    "CommandLine flags: -XX:MaxHeapSize=268435456 -XX:ParallelGCThreads=3 -XX:+UseParallelGC \n";

GcPause only_legacy_pause(std::string_view text) {
  const GcLogBatch batch = read_gc_log_text(text);
  EXPECT_EQ(batch.info.format, GcLogFormat::kLegacy) << text;
  EXPECT_EQ(batch.losses.unreadable_records, 0U) << text;
  EXPECT_EQ(batch.pauses.size(), 1U) << text;
  return batch.pauses.empty() ? GcPause{} : batch.pauses.front();
}

TEST(LegacyParser, ReadsAYoungCollection) {
  const GcPause pause = only_legacy_pause(kParallelYoung);
  EXPECT_EQ(pause.kind, PauseKind::kYoung);
  EXPECT_EQ(pause.cause, "Allocation Failure");
  EXPECT_DOUBLE_EQ(in_ms(pause.duration), 12.5);
  EXPECT_DOUBLE_EQ(in_ms(pause.end_uptime), 5012.5);
  EXPECT_DOUBLE_EQ(in_ms(pause.end_time), 1700000000012.5);
  EXPECT_DOUBLE_EQ(in_ms(pause.user_cpu), 20);
  EXPECT_EQ(pause.heap->after, 1150 * 1024);
  EXPECT_EQ(pause.promoted_bytes, 50 * 1024);
  EXPECT_EQ(pause.copied_bytes, 150 * 1024);
}

TEST(LegacyParser, TheDurationIsTheOneThatClosesTheOuterBracket) {
  struct Case {
    std::string_view text;
    PauseKind kind;
    bool failed = false;
  };
  for (const Case& expected : std::vector<Case>{
           {"[GC 900K->100K(4000K), 0,5 secs]\r\n", PauseKind::kYoung},
           {"[GC-- [PSYoungGen: 9K->9K(9K)] 19K->20K(20K), 0.5 secs]", PauseKind::kYoung, true},
           {"1.0: [Full GC (System.gc()) [PSYoungGen: 9K->0K(9K)] [ParOldGen: 5K->6K(9K)] 14K->6K(18K), "
            "[Metaspace: 1K->1K(9K)], 0.5 secs]",
            PauseKind::kFull},
           {"1.0: [GC (Allocation Failure) 1.0: [DefNew\nDesired survivor size 8 bytes\n- age 1: 5 bytes\n"
            ": 9K->9K(9K), 0.1 secs]1.1: [Tenured: 9K->5K(9K), 0.3 secs] 18K->5K(18K), 0.5 secs]",
            PauseKind::kFull},
           {"1.0: [GC (Allocation Failure) 1.0: [ParNew (promotion failed): 9K->9K(9K), 0.1 secs]1.1: "
            "[CMS1.2: "
            "[CMS-concurrent-mark: 0.1/0.2 secs] [Times: user=9.00 sys=0.00, real=0.20 secs]\n"
            " (concurrent mode failure): 9K->5K(9K), 0.3 secs] 18K->5K(18K), [Metaspace: 1K->1K(9K)], 0.5 "
            "secs]",
            PauseKind::kFull, true},
           {"1.0: [GC 1.0: [ASParNew: 9K->9K(9K), 0.1 secs]1.1: [ASCMS1.2: [ASCMS-concurrent-mark: 0.1/0.2 "
            "secs]\n"
            " (concurrent mode failure): 9K->5K(9K), 0.3 secs] 18K->5K(18K), 0.5 secs]",
            PauseKind::kFull},
           {"1.0: [GC [1 CMS-initial-mark: 5K(9K)] 6K(18K), 0.5 secs]", PauseKind::kInitialMark},
           {"1.0: [GC (CMS Final Remark) [YG occupancy: 5 K (9 K)]1.0: [GC (CMS Final Remark) 1.0: [ParNew: "
            "5K->1K(9K), 0.1 secs] 9K->5K(18K), 0.2 secs] [Times: user=0.10 sys=0.00, real=0.20 secs]\n"
            "1.2: [Rescan (parallel) , 0.1 secs][1 CMS-remark: 4K(9K)] 5K(18K), 0.5 secs]",
            PauseKind::kRemark},
           {"1.0: #4: [GC remark 1.0: #4: [GC ref-proc, 0.1 secs] 1.1: [Unloading, 0.1 secs], 0.5 secs]",
            PauseKind::kRemark},
           {"1.0: [GC pause (G1 Evacuation Pause) (mixed)1.1: [GC concurrent-mark-end, 7.0 secs]\n"
            " (to-space exhausted), 0.5 secs]",
            PauseKind::kMixed, true},
           {"1.0: [GC pause (young)\x1b[32m[main] hello] there\x1b[m [0x1, 0x2)\n, 0.5 secs]",
            PauseKind::kYoung},
           {"1.0: [GC (Allocation Failure) failed on [B@1f, see [notes\n[GC-watcher] hello\n1.0: "
            "[ParNew[main] a]\n"
            ": 9K->1K(9K), 0.1 secs] 9K->5K(18K), 0.5 secs]",
            PauseKind::kYoung},
           {"[GC GCTaskManager::set_active_gang(): all_workers_active()  1\n 9K->5K(18K), 0.5 secs]",
            PauseKind::kYoung},
           {"1.0: [Full GC 1.0: [a phase never seen\n, 0.1 secs] 9K->5K(18K), 0.5 secs]", PauseKind::kFull},
           {"1.0: [Pause Final Mark, start]\n1.5: [Pause Final Mark, 500.000 ms]", PauseKind::kRemark}}) {
    const GcPause pause = only_legacy_pause(expected.text);
    EXPECT_DOUBLE_EQ(in_ms(pause.duration), 500) << expected.text;
    EXPECT_EQ(pause.kind, expected.kind) << expected.text;
    EXPECT_EQ(pause.evacuation_failed, expected.failed) << expected.text;
  }
}

constexpr std::string_view kG1Head =
    R"(1.9: [GC pause (G1 Evacuation Pause) (young) 1.9: [G1Ergonomics (CSet Construction) start choosing CSet, _pending_cards: 31, predicted base time: 14.00 ms, remaining time: 16.00 ms, target pause time: 30.00 ms]
 1.9: [G1Ergonomics (CSet Construction) add young regions to CSet, eden: 10 regions, survivors: 2 regions, predicted young region time: 8.00 ms]
 1.9: [G1Ergonomics (CSet Construction) finish choosing CSet, eden: 10 regions, survivors: 2 regions, old: 0 regions, predicted pause time: 22.00 ms, target pause time: 30.00 ms]
, 0.0202053 secs]
   [Parallel Time: 19.3 ms, GC Workers: 2]
)";
constexpr std::string_view kG1Tail =
    R"(      [Update RS (ms): Min: 3.4, Avg: 3.4, Max: 3.5, Diff: 0.1, Sum: 6.9]
      [Object Copy (ms):  10.7]
   [Other: 0.7 ms]
   [Eden: 10.0M(10.0M)->0.0B(10.0M) Survivors: 2048.0K->2048.0K Heap: 138.0M(256.0M)->129.0M(256.0M)]
 [Times: user=0.04 sys=0.01, real=0.02 secs]
)";

TEST(LegacyParser, ReadsG1sDetailAroundTheRecord) {
  const GcPause pause = only_legacy_pause(std::string(kG1Head).append(kG1Tail));
  ASSERT_TRUE(pause.g1);
  EXPECT_DOUBLE_EQ(in_ms(pause.jvm_prediction), 22);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->card_merge), 3.4);
  EXPECT_DOUBLE_EQ(in_ms(pause.g1->object_copy), 10.7);
  EXPECT_EQ(pause.g1->pending_cards, 31);
  EXPECT_EQ(pause.g1->region_bytes, megabytes(1));
  EXPECT_EQ(pause.workers, 2);
  EXPECT_EQ(pause.heap->after, megabytes(129));
  EXPECT_EQ(pause.promoted_bytes, megabytes(1));
  EXPECT_FALSE(pause.copied_bytes);
}

TEST(LegacyParser, WaitsForTheRestOfAPhaseTable) {
  GcLogReader reader;
  reader.feed(kG1Head);
  reader.settle();
  EXPECT_TRUE(reader.take().pauses.empty());
  reader.feed(kG1Tail);
  EXPECT_EQ(reader.take().pauses.size(), 1U);
}

TEST(LegacyParser, ARecordThatNeverClosesCostsOnlyItself) {
  const GcLogBatch batch = read_gc_log_text("1.0: [GC (Allocation Failure) [ParNew\n" +
                                            std::string(kParallelYoung) + "6.0: [Full GC (Erg");
  EXPECT_EQ(batch.pauses.size(), 1U);
  EXPECT_EQ(batch.losses.unreadable_records, 2U);
}

TEST(LegacyParser, APauseThatIsNotUnderstoodIsCountedAsLost) {
  for (const char* pause : {"1.0: [GCwhatever\n", "1.0: [GC 9K->1K(9K), 0.5 seconds]\n", "[Full GC odd\n"}) {
    const GcLogBatch batch = read_gc_log_text(pause + std::string(kParallelYoung));
    EXPECT_EQ(batch.pauses.size(), 1U) << pause;
    EXPECT_EQ(batch.losses.unreadable_records, 1U) << pause;
  }
}

TEST(LegacyParser, TellsARestartFromARotation) {
  const std::string life = std::string(kBanner).append(kParallelYoung);
  const GcLogBatch batch =
      read_gc_log_text(life + "2023-11-14 22:13:21 GC log file created gc.log.1\n" + life + life);
  ASSERT_EQ(batch.pauses.size(), 3U);
  EXPECT_TRUE(batch.pauses[0].first_since_start);
  EXPECT_FALSE(batch.pauses[1].follows_restart);
  EXPECT_TRUE(batch.pauses[2].follows_restart);
  EXPECT_EQ(batch.info.version, "1.8.0_472");
  EXPECT_EQ(batch.info.collector, GcKind::kParallel);
  EXPECT_EQ(batch.info.max_heap_bytes, megabytes(256));
}

TEST(LegacyParser, NamesCmssBareMarksOnlyOnceItKnowsWhichComesNext) {
  const GcLogBatch batch = read_gc_log_text(
      "900.0: [GC 6K(18K), 0.1 secs]\n901.0: [Full GC 9K->5K(18K), 0.1 secs]\n"
      "902.0: [GC 6K(18K), 0.1 secs]\n903.0: [GC 6K(18K), 0.1 secs]\n");
  ASSERT_EQ(batch.pauses.size(), 4U);
  EXPECT_EQ(batch.pauses[0].kind, PauseKind::kConcurrent);
  EXPECT_EQ(batch.pauses[2].kind, PauseKind::kInitialMark);
  EXPECT_EQ(batch.pauses[3].kind, PauseKind::kRemark);
}

}  // namespace
}  // namespace jvmpulse
