#include "collectors/info/jvm_stats_collector.h"

#include <gtest/gtest.h>

#include "collectors/drop_in/client_java_collector.h"
#include "sources/jvm/hsperfdata/stats_layout.h"
#include "tests/support/files.h"
#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

Report report_of_recording(const Plugin& plugin, const std::string& name) {
  const std::string bytes = read_text(source_path("tests/data/hsperfdata/" + name));
  Facts facts;
  facts.jvm_stats = StatsLayout(*PerfIndex::parse(bytes)).read(bytes);
  Report report;
  EXPECT_EQ(LoneCollector(plugin.name).collect(facts, {}, report).reason, Reason::kNone);
  return report;
}

TEST(JvmStatsCollector, ReportsEachOfItsMetricsInBaseUnits) {
  const Report report = report_of_recording(jvm_stats_plugin(), "jdk17-g1");
  for (const Metric* metric : jvm_stats_plugin().metrics)
    EXPECT_TRUE(value_in(report, *metric)) << metric->name;
  EXPECT_EQ(value_in(report, kGcCollectionSeconds, {"young"}), 0.234643433);
  EXPECT_EQ(value_in(report, kHeapPoolUsed, {"survivor"}), 4630456);
}

TEST(JvmStatsCollector, GivesAReasonAndNoZeroHeap) {
  Facts facts;
  facts.jvm_stats = Problem{Reason::kPerfDataNotShared, ""};
  Report report;
  EXPECT_EQ(LoneCollector("hsperfdata").collect(facts, {}, report).reason, Reason::kPerfDataNotShared);
  EXPECT_TRUE(report.samples.empty());
}

TEST(ClientJavaCollector, LeavesOutTheSpareSurvivorSpaceAsJavaDoes) {
  const Report report = report_of_recording(client_java_plugin(), "jdk8-parallel");
  EXPECT_EQ(value_in(report, kClientMemoryMax, {"heap"}), (256 - 28) << 20);
  EXPECT_EQ(value_in(report, kClientPoolCommitted, {"PS Survivor Space"}), 28 << 20);
  EXPECT_EQ(value_in(report, kClientPoolMax, {"PS Survivor Space"}), 28 << 20);
  EXPECT_EQ(value_in(report, kClientPoolMax, {"PS Eden Space"}),
            value_in(report, kClientPoolCommitted, {"PS Eden Space"}))
      << "the young generation is at its limit";
}

TEST(ClientJavaCollector, NamesOnlyTheCollectorsThatTheReleaseHasBeansFor) {
  const Report report = report_of_recording(client_java_plugin(), "jdk17-g1");
  const auto collectors = samples_in(report, kClientCollections);
  ASSERT_EQ(collectors.size(), 2U);
  EXPECT_EQ(report.labels_of(*collectors[0])[0], "G1 Young Generation");
  EXPECT_EQ(collectors[0]->histogram->count, 50U);
}

}  // namespace
}  // namespace jvmpulse
