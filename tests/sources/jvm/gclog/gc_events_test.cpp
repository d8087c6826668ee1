#include <fmt/format.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

std::uint64_t missing_among(std::initializer_list<int> ids) {
  std::string log;
  for (const int id : ids) log += fmt::format("GC({}) Pause Remark 1ms\n", id);
  return read_gc_log_text(log).losses.missing_pauses;
}

TEST(MissingPauses, AreCountedWhenIdsJump) {
  EXPECT_EQ(missing_among({181, 182, 211}), 28U);
  EXPECT_EQ(missing_among({1, 3, 4, 5, 6, 7, 8, 9, 10, 11}), 1U);
  EXPECT_EQ(missing_among({1, 3, 2, 4, 5, 6, 7, 8, 9, 10, 11, 2}), 0U);
}

TEST(MissingPauses, AnotherJvmsIdsAreNoGap) {
  const GcLogBatch batch = read_gc_log_text(
      "[90s] GC(4) Pause Remark 1ms\n[9s] GC(70) Pause Remark\n[9s] GC(70) Pause Remark 1ms\n");
  EXPECT_EQ(batch.losses.missing_pauses, 0U);
  EXPECT_TRUE(batch.pauses.at(1).follows_restart);
  EXPECT_EQ(batch.info.run, 1U);
}

TEST(MissingPauses, AreReckonedFromOpenJ9sTags) {
  const auto pause = [](int id) {
    return fmt::format("<exclusive-start id=\"{}\"/>\n<exclusive-end id=\"{}\" durationms=\"1\"/>\n", id,
                       id + 1);
  };
  EXPECT_EQ(read_gc_log_text(pause(50) + pause(52)).losses.missing_pauses, 0U);
  EXPECT_EQ(read_gc_log_text(pause(50) + pause(52 + 36)).losses.missing_pauses, 3U);
}

TEST(Stalls, AreReadWithTheirTimes) {
  const GcLogBatch batch = read_gc_log_text(
      "[0.0s] Using The Z Garbage Collector\n[2.0s] Allocation Stall (main)\n[2.5s] Allocation Stall (a (b) "
      "GC(7) c) 6,722ms\n"
      "[3.0s] Relocation Stall (main) 0.5ms\n[3.0s]  Critical: Allocation Stall   0.1 / 0.2   ms\n");
  ASSERT_EQ(batch.stalls.size(), 2U);
  EXPECT_DOUBLE_EQ(in_ms(batch.stalls[0].duration), 6.722);
  EXPECT_DOUBLE_EQ(in_ms(batch.stalls[0].end_uptime), 2500);
  EXPECT_EQ(batch.stalls[1].kind, StallKind::kRelocation);
}

TEST(Stalls, PacingIsEachThreadsSumInBothFormats) {
  for (const std::string header : {"Using Shenandoah\n", "CommandLine flags: -XX:+UseShenandoahGC\n"}) {
    const GcLogBatch batch = read_gc_log_text(
        header +
        "Allocation pacing accrued:\n     10 of   559 ms (  1.8%): main\n      0 of   559 ms (  0.0%): idle\n"
        "     10 of   559 ms (  1.8%): <total>\n     10 of   559 ms (  1.8%): <average non-zero>\n");
    EXPECT_TRUE(batch.info.logs_pacing);
    ASSERT_EQ(batch.stalls.size(), 1U) << header;
    EXPECT_DOUBLE_EQ(in_ms(batch.stalls[0].duration), 10);
    EXPECT_DOUBLE_EQ(in_ms(batch.stalls[0].period), 559);
  }
}

TEST(OutOfMemoryLines, TellWhatRanOutAndWhen) {
  for (const auto& [line, kind] : std::vector<std::pair<std::string, OutOfMemoryKind>>{
           {"[5.0s] Out Of Memory (main)", OutOfMemoryKind::kHeap},
           {"[5.0s] GC(3) GC Overhead Limit exceeded too often (5).", OutOfMemoryKind::kGcOverhead},
           {"Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space",
            OutOfMemoryKind::kHeap},
           {"2026-01-01 12:00:00.000 ERROR Shop - failed: java.lang.OutOfMemoryError: Metaspace",
            OutOfMemoryKind::kMetaspace},
           {"Terminating due to java.lang.OutOfMemoryError: GC overhead limit exceeded",
            OutOfMemoryKind::kGcOverhead},
           {"java.lang.OutOfMemoryError: unable to create native thread", OutOfMemoryKind::kThreads}}) {
    const GcLogBatch batch = read_gc_log_text("[5.0s] GC(3) Pause Remark 1ms\n" + line);
    ASSERT_EQ(batch.out_of_memory.size(), 1U) << line;
    EXPECT_EQ(batch.out_of_memory[0].kind, kind) << line;
    EXPECT_EQ(in_ms(batch.out_of_memory[0].end_uptime), 5000) << line;
  }
}

TEST(OutOfMemoryLines, AMentionIsNoneAndAFloodIsOne) {
  std::string log =
      "Using G1\njava.lang.OutOfMemoryError source: jrt:/java.base\n-XX:+HeapDumpOnOutOfMemoryError: on\n";
  EXPECT_TRUE(read_gc_log_text(log).out_of_memory.empty());
  for (int line = 0; line < 100; ++line) log += "java.lang.OutOfMemoryError: Java heap space\n";
  EXPECT_EQ(read_gc_log_text(log).out_of_memory.size(), 1U);
}

TEST(Runs, EachEventKnowsItsJvmHoweverTheBatchesAreCut) {
  const auto unified = [](const char* collector, int heap) {
    return fmt::format("Using {}\nHeap Max Capacity: {}M\nGC(0) Pause Full (System.gc()) 2M->1M(9M) 1ms\n",
                       collector, heap);
  };
  const auto legacy = [](const char* collector, int heap) {
    return fmt::format(
        "A VM (b) for c JRE (1.8.0_1)\nCommandLine flags: -XX:MaxHeapSize={} -XX:+Use{}GC\n"
        "1.0: [Full GC 2K->1K(9K), 0.1 secs]\n",
        megabytes(heap), collector);
  };
  for (const std::string& log :
       {unified("G1", 64) + unified("Serial", 32), legacy("G1", 64) + legacy("Serial", 32)}) {
    for (std::size_t cut = 0; cut < log.size(); ++cut) {
      GcLogReader reader;
      std::string seen;
      for (const bool is_last : {false, true}) {
        reader.feed(is_last ? log.substr(cut) : log.substr(0, cut));
        if (is_last) reader.finish();
        const GcLogBatch batch = reader.take();
        for (const GcPause& pause : batch.pauses) {
          const GcLogInfo& info = batch.info_of(pause.run);
          seen += fmt::format("{} {} {};", pause.run, info.collector.name(),
                              info.max_heap_bytes.value_or(0) >> 20);
        }
      }
      ASSERT_EQ(seen, "0 g1 64;1 serial 32;") << log << cut;
    }
  }
}

TEST(OutOfMemoryLines, KeepTheirFormAndKnowASubclassByItsName) {
  const std::string frame = "\tat example.shop.Replies.write(Replies.java:31) ~[shop-1.0.jar:1.0]\n";
  const auto last_of = [](const std::string& text) {
    const auto errors = read_gc_log_text(text).out_of_memory;
    return errors.at(errors.size() - 1);
  };
  const OutOfMemory netty =
      last_of("io.grpc.netty.shaded.io.netty.util.internal.OutOfDirectMemoryError: failed\n" + frame);
  EXPECT_EQ(netty.kind, OutOfMemoryKind::kDirectMemory);
  EXPECT_EQ(netty.form, ErrorForm::kStackTrace);
  EXPECT_TRUE(netty.is_subclass);
  EXPECT_EQ(last_of("org.apache.spark.memory.SparkOutOfMemoryError: Unable\n").kind, OutOfMemoryKind::kOther);
  EXPECT_EQ(last_of("WARN it said java.lang.OutOfMemoryError: Metaspace\nbye\n" + frame).form,
            ErrorForm::kQuoted);
  const std::string json =
      R"json({"trace":"java.lang.OutOfMemoryError: Metaspace\n\tat a.B.c(B.java:1)"})json";
  EXPECT_EQ(last_of(json + "\n").form, ErrorForm::kStackTrace);
}

}  // namespace
}  // namespace jvmpulse
