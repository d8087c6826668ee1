#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "sources/jvm/gclog/gc_log_reader.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

class OpenJ9Xml : public testing::Test {
 protected:
  static GcLogBatch read(std::string_view log, std::size_t longest_piece = 0) {
    std::mt19937 random(1);
    GcLogReader reader;
    while (!log.empty()) {
      const auto piece = log.substr(0, longest_piece == 0 ? log.size() : 1 + random() % longest_piece);
      reader.feed(piece);
      reader.settle();
      log.remove_prefix(piece.size());
    }
    reader.finish();
    return reader.take();
  }

  static GcLogBatch read_pause(const std::string& inside) {
    return read("<exclusive-start id=\"7\" />\n" + inside +
                "\n<exclusive-end id=\"9\" durationms=\"2.5\" />\n");
  }

  static std::vector<double> durations(const GcLogBatch& batch) {
    std::vector<double> millis;
    for (const GcPause& pause : batch.pauses) millis.push_back(pause.duration.count() * 1000);
    return millis;
  }

  std::string with_line_before(std::string_view mark, const std::string& line) const {
    return std::string(log_).insert(log_.find(mark), line + "\n");
  }

  const std::string log_ = read_text(source_path("tests/fuzz/seeds/openj9_xml/gencon.xml"));
  const std::vector<double> all_ = {12.5, 1, 40};
};

TEST_F(OpenJ9Xml, ReadsTheSettings) {
  const GcLogInfo info = read(log_).info;
  EXPECT_EQ(info.format, GcLogFormat::kOpenJ9Xml);
  EXPECT_EQ(info.vm, "openj9");
  EXPECT_EQ(info.collector, GcKind::kGencon);
  EXPECT_EQ(info.max_heap_bytes, 256 << 20);
  EXPECT_EQ(info.max_workers, 4);
}

TEST_F(OpenJ9Xml, ReadsAScavenge) {
  const GcPause pause = read(log_).pauses.at(0);
  EXPECT_EQ(pause.kind, PauseKind::kYoung);
  EXPECT_EQ(pause.cause, "Allocation Failure");
  EXPECT_TRUE(pause.first_since_start);
  EXPECT_DOUBLE_EQ(pause.end_time.value().count(), 1772359201.012);
  EXPECT_EQ(pause.user_cpu, Seconds(0.028));
  EXPECT_EQ(pause.system_cpu, Seconds(0.002));
  EXPECT_EQ(pause.allocated_bytes, 29'000'000);
  EXPECT_EQ(pause.copied_bytes, 4'000'000);
  EXPECT_EQ(pause.promoted_bytes, 1'000'000);
  EXPECT_EQ(pause.workers, 4);
  EXPECT_EQ(pause.stall, Seconds(0.01));
  EXPECT_EQ(pause.parallel_time, Seconds(0.01));
  EXPECT_FALSE(pause.evacuation_failed);
}

TEST_F(OpenJ9Xml, DoesNotCountTheEmptySurvivorSpaceAsUsed) {
  const HeapChange heap = read(log_).pauses.at(0).heap.value();
  EXPECT_EQ(heap.before, 40'000'000);
  EXPECT_EQ(heap.after, 14'000'000);
  EXPECT_EQ(heap.capacity, 100'000'000);
}

TEST_F(OpenJ9Xml, TellsTheTwoPausesOfConcurrentMarking) {
  const auto pauses = read(log_).pauses;
  EXPECT_EQ(pauses.at(1).kind, PauseKind::kInitialMark);
  EXPECT_FALSE(pauses.at(1).heap || pauses.at(1).user_cpu || pauses.at(1).copied_bytes);
  EXPECT_EQ(pauses.at(2).kind, PauseKind::kRemark);
  EXPECT_TRUE(pauses.at(2).heap_includes_old);
}

TEST_F(OpenJ9Xml, AScavengeThatTurnsGlobalIsOneFullPause) {
  const auto pauses = read_pause(R"(<gc-start type="scavenge"><mem-info free="10" total="100"/></gc-start>
      <gc-op type="scavenge"><copy-failed type="tenure" bytes="8"/></gc-op>
      <gc-end usertimems="1"><mem-info free="5" total="100"/></gc-end>
      <gc-start type="global"><mem-info free="5" total="100"/></gc-start>
      <gc-end usertimems="3"><mem-info free="90" total="120"/></gc-end>
      <mem-info free="1" total="120"/>)")
                          .pauses;
  ASSERT_EQ(pauses.size(), 1U);
  EXPECT_EQ(pauses[0].kind, PauseKind::kFull);
  EXPECT_TRUE(pauses[0].evacuation_failed);
  EXPECT_EQ(pauses[0].heap.value().before, 90);
  EXPECT_EQ(pauses[0].heap.value().after, 30);
  EXPECT_EQ(pauses[0].user_cpu, Seconds(0.004));
  EXPECT_EQ(pauses[0].promoted_bytes, 0);
}

TEST_F(OpenJ9Xml, CreditsConcurrentCopyingToTheNextPause) {
  const auto batch = read(with_line_before("<exclusive-start id=\"2\"", R"(<concurrent-end type="scavenge">
      <gc-op type="scavenge" timems="90"><memory-copied type="tenure"
      bytes="500" /></gc-op></concurrent-end>)"));
  EXPECT_EQ(durations(batch), all_);
  EXPECT_EQ(batch.pauses.at(0).copied_bytes, 4'000'500);
  EXPECT_EQ(batch.pauses.at(0).promoted_bytes, 1'000'500);
}

TEST_F(OpenJ9Xml, BalancedCopiesWithoutTenuring) {
  const GcPause pause = read_pause(R"(<gc-start type="partial gc"/><gc-op type="copy forward">
      <memory-copied type="eden" bytes="3"/><memory-copied type="other" bytes="4"/></gc-op>)")
                            .pauses.at(0);
  EXPECT_EQ(pause.kind, PauseKind::kYoung);
  EXPECT_EQ(pause.copied_bytes, 7);
  EXPECT_EQ(pause.promoted_bytes, std::nullopt);
}

TEST_F(OpenJ9Xml, ReadsTwoJvmsInOneStreamWithoutLoss) {
  const GcLogBatch batch = read(log_.substr(0, log_.size() - 1) + log_);
  ASSERT_EQ(batch.pauses.size(), 6U);
  for (std::size_t i = 0; i < 6; ++i) EXPECT_EQ(batch.pauses[i].follows_restart, i == 3) << i;
  EXPECT_EQ(batch.losses.unreadable_records, 0U);
}

TEST_F(OpenJ9Xml, ALogTornAtAnyByteLosesNoWholePause) {
  const std::string headless = log_.substr(log_.find("<exclusive-start"));
  for (std::size_t cut = 0; cut < log_.size(); cut += 7) {
    const std::string torn = log_.substr(0, cut);
    std::vector<double> expected;
    for (std::size_t at = 0; (at = torn.find("<exclusive-end", at + 1)) != std::string::npos;) {
      if (torn.find('>', at) != std::string::npos) expected.push_back(all_.at(expected.size()));
    }
    ASSERT_EQ(durations(read(torn)), expected) << cut;
    expected.insert(expected.end(), all_.begin(), all_.end());
    ASSERT_EQ(durations(read(torn + headless)), expected) << cut;
  }
}

TEST_F(OpenJ9Xml, OtherTextChangesNothing) {
  for (const char* line :
       {"if (a < b && c) return List<String>;", "<pre>", "<largest-consumer threadName=\"\xC3\" />"}) {
    const GcLogBatch batch = read(with_line_before("    <mem type=\"survivor\"", line));
    EXPECT_EQ(durations(batch), all_) << line;
    EXPECT_EQ(batch.pauses.at(0).heap.value().before, 40'000'000) << line;
    EXPECT_EQ(batch.losses.unreadable_records, 0U) << line;
  }
}

TEST_F(OpenJ9Xml, MarkupThatNeverEndsIsCountedAndSwallowsNothing) {
  std::string deep;
  for (int level = 0; level < 20000; ++level) deep += "<a>";
  for (const std::string& line : {std::string("<!--"), std::string("<![CDATA["), std::string("<?pi"),
                                  std::string("<a b=\""), std::string("<a b=\"&#1;\"/>"), deep}) {
    const GcLogBatch batch = read(with_line_before("<gc-op", line));
    EXPECT_EQ(durations(batch), all_) << line.substr(0, 20);
    EXPECT_EQ(batch.pauses.at(0).copied_bytes, 4'000'000);
    EXPECT_EQ(batch.losses.unreadable_records, 1U);
  }
}

TEST_F(OpenJ9Xml, ExpandsNoEntity) {
  const GcLogBatch batch =
      read_pause("<!DOCTYPE v [\n<!ENTITY a \"expanded\">\n]>\n<sys-start reason=\"&a;\" />");
  EXPECT_EQ(batch.pauses.at(0).cause, "");
  EXPECT_EQ(batch.losses.unreadable_records, 1U);
}

TEST_F(OpenJ9Xml, SkipsAHugeToken) {
  const GcLogBatch batch =
      read(with_line_before("<gc-op", "<a b=\"" + std::string(1 << 20, 'x') + "\"/>"), 9000);
  EXPECT_EQ(durations(batch), all_);
  EXPECT_EQ(batch.losses.overlong_lines, 1U);
}

TEST_F(OpenJ9Xml, APauseWithoutADurationIsUnreadable) {
  const GcLogBatch batch = read("<exclusive-end id=\"3\" durationms=\"-1\" />\n");
  EXPECT_TRUE(batch.pauses.empty());
  EXPECT_EQ(batch.losses.unreadable_records, 1U);
}

TEST_F(OpenJ9Xml, ReadsTgcRowsInTheSameStream) {
  const std::string rows = read_text(source_path("tests/fuzz/seeds/openj9_tgc/scavenge.txt"));
  const GcLogBatch batch = read(with_line_before("<gc-end", rows));
  EXPECT_EQ(durations(batch), all_);
  EXPECT_EQ(batch.scavenges.size(), 1U);
}

TEST_F(OpenJ9Xml, ThePublicCorpusIsExactWholeAndInPieces) {
  const auto corpus = corpus_path();
  if (!corpus) GTEST_SKIP() << "no corpus of logs";
  std::istringstream table(read_text(*corpus / "public/expected.tsv"));
  int logs = 0;
  for (std::string row; std::getline(table, row);) {
    if (!row.starts_with("openj9-xml/")) continue;
    ++logs;
    std::string file, format, policy, jdk;
    std::size_t pauses = 0;
    double total = 0, longest = 0;
    std::istringstream(row) >> file >> format >> policy >> jdk >> pauses >> total >> longest;
    const std::string log = read_text(*corpus / "public" / file);
    for (const std::size_t longest_piece : {0U, 40U, 5000U}) {
      SCOPED_TRACE(file + " in pieces of up to " + std::to_string(longest_piece));
      const GcLogBatch batch = read(log, longest_piece);
      Seconds sum{}, max{};
      for (const GcPause& pause : batch.pauses) {
        sum += pause.duration;
        max = std::max(max, pause.duration);
      }
      EXPECT_EQ(batch.info.format, GcLogFormat::kOpenJ9Xml);
      EXPECT_EQ(batch.pauses.size(), pauses);
      EXPECT_NEAR(sum.count(), total, 1e-6);
      EXPECT_NEAR(max.count(), longest, 1e-6);
      EXPECT_EQ(batch.losses.unreadable_records, 0U);
    }
  }
  EXPECT_GT(logs, 0);
}

}  // namespace
}  // namespace jvmpulse
