#include "sources/jvm/gclog/gc_log_reader.h"

#include <gtest/gtest.h>

#include <string>

#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kReaderPause =
    "[1.0s][info][gc] GC(3) Pause Full (System.gc()) 9M->2M(64M) 2.5ms\n";

TEST(GcLogReader, OtherTextHasNoFormat) {
  const GcLogBatch batch = read_gc_log_text(
      "[INFO] Using G1 is wise\n[GC] ran\nVersion: 1.2\ncalled runGC(3) times\n[Pause button]\n");
  EXPECT_EQ(batch.info.format, GcLogFormat::kUnknown);
}

TEST(GcLogReader, SkipsAHoleOfNuls) {
  const std::string after_hole = std::string(300'000, '\0').append(kReaderPause);
  const GcLogBatch batch = read_gc_log_text(after_hole + after_hole, 4096);
  EXPECT_EQ(batch.pauses.size(), 2U);
  EXPECT_EQ(batch.losses.overlong_lines, 0U);
}

TEST(GcLogReader, CountsAndSkipsOverlongLines) {
  const std::string after_long_line = std::string(200'000, 'x').append("\n").append(kReaderPause);
  for (const std::size_t piece_size : {std::size_t{1000}, std::string::npos}) {
    const GcLogBatch batch = read_gc_log_text(after_long_line + after_long_line, piece_size);
    EXPECT_EQ(batch.pauses.size(), 2U);
    EXPECT_EQ(batch.losses.overlong_lines, 2U);
  }
}

TEST(GcLogReader, GivesEachPauseOnceAndKeepsItsInfo) {
  GcLogReader reader;
  reader.feed("Using Serial\n" + std::string(kReaderPause));
  reader.settle();
  EXPECT_EQ(reader.take().pauses.size(), 1U);
  reader.finish();
  const GcLogBatch next = reader.take();
  EXPECT_TRUE(next.pauses.empty());
  EXPECT_EQ(next.info.collector, GcKind::kSerial);
}

TEST(GcLogReader, DoesNotJoinLinesAcrossAGap) {
  GcLogReader reader;
  reader.feed("Using Serial\n[0.5s] GC(1) Pause Young (Allocation Failure) 9M->2M(64M) 1");
  reader.finish();
  reader.feed("99.0ms\n" + std::string(kReaderPause));
  reader.finish();
  const GcLogBatch batch = reader.take();
  ASSERT_EQ(batch.pauses.size(), 1U);
  EXPECT_EQ(batch.pauses[0].kind, PauseKind::kFull);
}

}  // namespace
}  // namespace jvmpulse
