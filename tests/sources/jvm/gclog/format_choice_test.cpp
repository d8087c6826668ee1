#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

std::string unified_pauses_from(int first, int count) {
  std::string log;
  for (int id = first; id < first + count; ++id) {
    log += fmt::format("[{}.0s][info][gc] GC({}) Pause Young (Allocation Failure) 9M->2M(64M) 1.0ms\n",
                       id + 1, id);
  }
  return log;
}

constexpr std::string_view kSerialHeader =
    "[0.0s][info][gc] Using Serial\n[0.0s][info][gc,init] Heap Max Capacity: 64M\n";

TEST(FormatChoice, AnApplicationsLineDoesNotFixTheFormat) {
  for (const char* line : {"[GC (Allocation Failure) is what it said\n", "<gc-start of the batch>\n",
                           "SCV.T 1\n", "<?xml version=\"1.0\"?>\n", "[GC overhead] user=bob\n"}) {
    for (const std::string& start : {line + std::string(kSerialHeader), std::string(kSerialHeader) + line}) {
      const GcLogBatch batch = read_gc_log_text(start + unified_pauses_from(0, 2));
      EXPECT_EQ(batch.info.format, GcLogFormat::kUnified) << start;
      EXPECT_EQ(batch.info.max_heap_bytes, megabytes(64)) << start;
      EXPECT_EQ(batch.pauses.size(), 2U) << start;
      EXPECT_EQ(batch.info.run + batch.losses.unreadable_records, 0U) << start;
    }
  }
  EXPECT_EQ(read_gc_log_text("Using G1\n1.0: [GC 9K->1K(20K), 0.5 secs]\n").info.format,
            GcLogFormat::kLegacy);
}

TEST(FormatChoice, AStrayRecordOfAnotherFormatIsNotCounted) {
  const GcLogBatch batch = read_gc_log_text(
      unified_pauses_from(0, 4) + "[GC 9K->1K(20K), 0.5 secs] [Times: ]\n" + unified_pauses_from(4, 4));
  EXPECT_EQ(batch.pauses.size(), 8U);
  EXPECT_TRUE(batch.ended_runs.empty());
}

TEST(FormatChoice, ARestartMayBringAnotherJdk) {
  std::string log = "CommandLine flags: -XX:MaxHeapSize=1048576 -XX:+UseParallelGC\n";
  for (int second = 1; second <= 5; ++second)
    log += fmt::format("{}.000: [GC 9K->1K(20K), 0.5 secs]\n", second);
  const GcLogBatch batch = read_gc_log_text(log + std::string(kSerialHeader) + unified_pauses_from(0, 5));
  ASSERT_EQ(batch.pauses.size(), 10U);
  EXPECT_TRUE(batch.pauses[5].follows_restart);
  EXPECT_EQ(batch.info_of(batch.pauses[4].run).collector, GcKind::kParallel);
  EXPECT_EQ(batch.info_of(batch.pauses[5].run).max_heap_bytes, megabytes(64));
}

TEST(ImitatedLines, BringNoTextIntoALabel) {
  for (const char* text :
       {"GC(1) Pause Young (Hunter2) 9M->2M(64M) 1.0ms\n",
        "GC(1) Pause Young (G1 Hunter2) 9M->2M(64M) 1.0ms\n",
        "GC(1) Garbage Collection (Hunter2)\nGC(1) Pause Mark Start 1ms\nGC(1) Garbage Collection (Hunter2) "
        "9M(1%)->2M(1%)\n",
        "Using G1\nVersion: Hunter2 (release)\nVersion: 4111111111111111 (release)\nGC(1) Pause Remark 1ms\n",
        "A VM (b) for c JRE (1.Hunter2)\n1.0: [Full GC (Hunter2) 9K->1K(20K), 0.5 secs]\n",
        "<exclusive-start id=\"2\"/>\n<attribute name=\"gcPolicy\" value=\"Hunter2\"/>\n"
        "<sys-start reason=\"Hunter2\"/>\n<exclusive-end id=\"9\" durationms=\"1\"/>\n"}) {
    const GcLogBatch batch = read_gc_log_text(text);
    std::string labels =
        batch.info.version + std::string(batch.info.collector.name()) + batch.pauses.at(0).cause;
    for (const GcCycle& cycle : batch.cycles) labels += cycle.cause;
    EXPECT_EQ(labels.find("Hunter2"), std::string::npos) << text;
    EXPECT_EQ(labels.find("4111"), std::string::npos) << text;
  }
}

TEST(ImitatedLines, AreNoRestartAndNoGap) {
  const GcLogBatch batch =
      read_gc_log_text(unified_pauses_from(0, 2) +
                       "Using Parallel\n[INFO] Version: 12.1 (release)\n[main] GC(900) was requested\n" +
                       unified_pauses_from(2, 2));
  EXPECT_EQ(batch.info.run, 0U);
  EXPECT_EQ(batch.losses.missing_pauses, 0U);
}

TEST(ImitatedLines, AreNoPause) {
  for (const std::string line :
       {"GC(2) Pause Full (System.gc()) 9M->2M(64M) 5.0ms",
        "[main] GC(2) Pause Full (System.gc()) 9M->2M(64M) 5.0ms",
        "12:00:01 INFO the peer logged GC(2) Pause Young (Normal) 9M->2M(64M) 86400000.0ms",
        "[2.5s][info][gc] GC(2) Pause Full (System.gc()) 9M->2M(64M) 86400000.0ms",
        "WARN peer: [90000.0s][info][gc] GC(7000) Pause Full (System.gc()) 9M->2M(64M) 5.0ms",
        "[Full GC (System.gc()) 9K->1K(20K), 86400.0 secs] [Times: ]"}) {
    for (const int before : {0, 2}) {
      const GcLogBatch batch = read_gc_log_text(std::string(kSerialHeader) + unified_pauses_from(0, before) +
                                                line + '\n' + unified_pauses_from(before, 4 - before));
      EXPECT_EQ(batch.pauses.size(), 4U) << line;
      EXPECT_EQ(batch.info.run + batch.losses.missing_pauses, 0U) << line;
    }
  }
  for (const std::string line : {"INFO the peer logged [Full GC (System.gc()) 9K->1K(20K), 0.5 secs]\n",
                                 "[Full GC (System.gc()) 9K->1K(20K), 86400.0 secs]\n"}) {
    EXPECT_EQ(read_gc_log_text("1.0: [GC 9K->1K(20K), 0.1 secs]\n" + line).pauses.size(), 1U) << line;
  }
}

TEST(ImitatedLines, DoNotHideAPauseAfterUnfinishedTextOrWithNewDecorations) {
  EXPECT_EQ(
      read_gc_log_text(unified_pauses_from(0, 2) + "Loading... " + unified_pauses_from(2, 1)).pauses.size(),
      3U);
  EXPECT_EQ(
      read_gc_log_text(unified_pauses_from(0, 2) + "Using G1\nGC(0) Pause Remark 1.0ms\n").pauses.size(), 3U);
}

}  // namespace
}  // namespace jvmpulse
