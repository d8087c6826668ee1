#include "sources/jvm/hsperfdata/stats_layout.h"

#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

constexpr double kMebibyte = 1024 * 1024;

JvmStats stats_of_file(const std::filesystem::path& path) {
  const std::string bytes = read_text(path);
  return StatsLayout(*PerfIndex::parse(bytes)).read(bytes);
}

using JstatValues = std::map<std::string, std::string>;

JstatValues read_jstat(const std::filesystem::path& path) {
  JstatValues values;
  const std::string text = read_text(path);
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view value = next_line(rest);
    const std::string name(next_field(value, '='));
    if (!name.starts_with("sun.perfdata.")) values[name] = value;
  }
  return values;
}

JstatValues as_jstat_prints(const std::string& bytes) {
  JstatValues values;
  const auto index = PerfIndex::parse(bytes);
  for (const auto& [name, slot] : index->numbers) values[name] = std::to_string(*slot.read(bytes));
  for (const auto& [name, text] : index->texts) values[name] = '"' + text + '"';
  return values;
}

double jstat_sum(const JstatValues& values, std::string_view prefix, std::string_view suffix) {
  double sum = 0;
  for (const auto& [name, value] : values) {
    if (name.starts_with(prefix) && name.ends_with(suffix)) sum += std::stod(value);
  }
  return sum;
}

void expect_stats_to_match(const JvmStats& stats, const JstatValues& jstat) {
  const std::string& quoted = jstat.at("java.property.java.version");
  EXPECT_EQ(stats.version, quoted.substr(1, quoted.find_first_of("-\"", 1) - 1));
  EXPECT_EQ(stats.heap->used, jstat_sum(jstat, "sun.gc.generation.", ".used"));
  const std::string& arguments = jstat.at("java.rt.vmArgs");
  EXPECT_EQ(stats.heap->max, std::stod(arguments.substr(arguments.find("-Xmx") + 4)) * kMebibyte);
  EXPECT_LE(stats.heap->committed, stats.heap->max);
  EXPECT_EQ(stats.metaspace->used, jstat_sum(jstat, "sun.gc.metaspace.used", ""));
  EXPECT_EQ(stats.loaded_classes,
            jstat_sum(jstat, "java.cls.", "oadedClasses") - jstat_sum(jstat, "java.cls.", "nloadedClasses"));
  EXPECT_EQ(stats.safepoint_seconds, jstat_sum(jstat, "sun.rt.safepointTime", "") / 1e9);
  double collections = 0;
  for (const CollectionTotals& totals : stats.collections) collections += totals.count;
  EXPECT_EQ(collections,
            stats.gc == GcKind::kShenandoah ? 0 : jstat_sum(jstat, "sun.gc.collector.", ".invocations"));
}

TEST(PerfData, EveryRecordedFileAgreesWithJstat) {
  const auto corpus = corpus_path();
  if (!corpus) GTEST_SKIP() << "the corpus of recordings is not here";
  int files = 0;
  for (std::filesystem::path path : std::filesystem::recursive_directory_iterator(*corpus / "recorded")) {
    if (path.extension() != ".hsperfdata") continue;
    SCOPED_TRACE(path);
    const std::string bytes = read_text(path);
    const JvmStats stats = stats_of_file(path);
    EXPECT_TRUE(stats.gc.is_known() && path.filename().string().starts_with(stats.gc.name()));
    const JstatValues jstat = read_jstat(path.replace_extension(".jstat.txt"));
    EXPECT_EQ(as_jstat_prints(bytes), jstat);
    expect_stats_to_match(stats, jstat);
    ++files;
  }
  EXPECT_GT(files, 0);
  RecordProperty("files", files);
}

TEST(PerfData, G1sMaximumIsNoSumOfItsPools) {
  const JvmStats stats = stats_of_file(source_path("tests/data/hsperfdata/jdk17-g1"));
  EXPECT_EQ(stats.heap->max, 64 * kMebibyte);
  EXPECT_EQ(stats.heap->committed, 64 * kMebibyte);
  ASSERT_EQ(stats.pools.size(), 3U);
  EXPECT_FALSE(stats.pools[0].use.max);
  EXPECT_FALSE(stats.pools[1].use.max);
  EXPECT_EQ(stats.pools[2].use.max, 64 * kMebibyte);
  EXPECT_EQ(stats.collections[0].count, 50);
  EXPECT_EQ(stats.loaded_classes, 413);
}

TEST(PerfData, ParallelsMaximumIsThatOfItsGenerations) {
  const JvmStats stats = stats_of_file(source_path("tests/data/hsperfdata/jdk8-parallel"));
  EXPECT_EQ(stats.gc, GcKind::kParallel);
  EXPECT_EQ(stats.heap->max, 256 * kMebibyte);
  EXPECT_EQ(stats.spare_survivor.committed, 28 * kMebibyte);
}

TEST(PerfData, AFileCutAnywhereIsRefused) {
  const std::string bytes = read_text(source_path("tests/data/hsperfdata/jdk17-g1"));
  for (std::size_t size = 0; size < parse_perf_header(bytes)->used; size += 251) {
    EXPECT_TRUE(PerfIndex::parse(bytes.substr(0, size)).failed_with(Reason::kMalformed)) << size;
  }
}

TEST(PerfData, ReadsBigEndianFiles) {
  using namespace std::string_literals;
  const std::string bytes = "\xca\xfe\xc0\xc0\0\2\0\1\0\0\0\x40"s + std::string(12, '\0') +
                            "\0\0\0\x20\0\0\0\1"s +
                            "\0\0\0\x20\0\0\0\x14\0\0\0\0J\0\1\3\0\0\0\x18n\0\0\0\0\0\0\0\0\0\1\2"s;
  EXPECT_EQ(PerfIndex::parse(bytes)->slot("n").read(bytes), 258);
}

}  // namespace
}  // namespace jvmpulse
