#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "findings/findings_collector.h"
#include "tests/support/files.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

// Replays what real JVMs showed once a second; tests/data/growth/README.md describes the files.
class RecordedSeries : public LogCollectorTest<findings_plugin> {
 protected:
  // The figures of each second.
  std::vector<Figures> replay(const std::string& name, GcKind gc) {
    std::istringstream text(read_text(source_path("tests/data/growth/" + name + ".tsv")));
    std::string line;
    std::getline(text, line);
    std::istringstream header(line);
    std::vector<std::string> columns;
    for (std::string column; header >> column;) columns.push_back(column);

    std::vector<Figures> seconds;
    while (text >> std::ws && !text.eof()) {
      for (const std::string& column : columns) text >> row_[column];
      const std::string pauses =
          gc == GcKind::kG1 || gc == GcKind::kParallel ? newest_pause(seconds.size()) : "";
      set_facts(gc);
      tick(pauses);
      seconds.push_back(figures_);
    }
    return seconds;
  }

  static bool has(const Figures& figures, std::string_view finding) {
    return std::ranges::count(figures.findings, finding, &Finding::name) > 0;
  }

  // The recording ends as the resource runs out.
  void expect_foretold(const std::string& name, GcKind gc, Resource resource, std::string_view finding,
                       double error) {
    const std::vector<Figures> seconds = replay(name, gc);
    const std::size_t left = seconds.size() / 2;
    const Figures& half_way = seconds.at(seconds.size() - left - 1);
    ASSERT_THAT(half_way.findings, testing::ElementsAre(testing::Field(&Finding::name, finding)));
    evidence_ = half_way.findings.front().evidence;
    const double forecast = half_way.resources.find(resource)->exhaustion.value_or(Exhaustion{}).seconds;
    EXPECT_NEAR(forecast / static_cast<double>(left), 1, error);
  }

  void expect_quiet(const std::string& name, GcKind gc) {
    for (const Figures& figures : replay(name, gc)) {
      ASSERT_FALSE(figures.resources.outlooks.empty());
      ASSERT_TRUE(figures.findings.empty()) << figures.findings.front().evidence;
    }
  }

  std::string evidence_;

 private:
  double bytes(const std::string& column) const { return row_.at(column) * 1024; }
  MemoryUse use_of(const std::string& pool) const { return {bytes(pool), bytes(pool + "_committed")}; }

  std::string newest_pause(std::size_t second) {
    const bool young = row_["young_count"] > std::exchange(young_count_, row_["young_count"]);
    const bool full = row_["full_count"] > std::exchange(full_count_, row_["full_count"]);
    if (!young && !full) return "";
    const std::string title = fmt::format("{} (Allocation Failure) {}K->{}K({}K)", full ? "Full" : "Young",
                                          row_["heap_max"], row_["survivor"] + row_["old"], row_["heap_max"]);
    return pause_line(static_cast<int>(second), static_cast<double>(second), title, 1);
  }

  void set_facts(GcKind gc) {
    JvmStats stats{.gc = gc, .heap = MemoryUse{.max = bytes("heap_max")}};
    for (const char* pool : {"eden", "survivor", "old"}) {
      if (gc != GcKind::kShenandoah) stats.pools.push_back({pool, use_of(pool)});
      stats.heap->used += use_of(pool).used;
      stats.heap->committed += use_of(pool).committed;
    }
    if (row_["metaspace"] > 0) stats.metaspace = use_of("metaspace");
    stats.loaded_classes = row_["classes"];
    stats.collections = {{"young", row_["young_count"]},
                         {"full", row_["full_count"]},
                         {"concurrent", row_["concurrent_count"]}};
    facts_.jvm_stats = stats;
    const CgroupMemory container{.shared = bytes("shared"),
                                 .unreclaimable = bytes("anonymous") + bytes("shared"),
                                 .limit = bytes("limit")};
    facts_.resources = ResourceReading{.at = facts_.now,
                                       .process = ProcessMemory{.anonymous = bytes("anonymous")},
                                       .cgroup = std::optional(container)};
    facts_.options = LaunchOptions{.max_metaspace = bytes("metaspace_max")};
  }

  std::map<std::string, double> row_;
  double young_count_ = 0;
  double full_count_ = 0;
};

TEST_F(RecordedSeries, WithoutTracesAFixedHeapIsOnlySuspectedUntilOldObjectsAreCollected) {
  const std::vector<Figures> seconds = replay("heap-leak-17-g1", GcKind::kG1);
  const Figures& early = seconds.at(seconds.size() * 2 / 5);
  EXPECT_TRUE(early.heap_outlook.suspected_growth);
  EXPECT_TRUE(early.findings.empty());
  EXPECT_FALSE(early.resources.find(Resource::kHeap)->exhaustion);
}

TEST_F(RecordedSeries, ParallelsFirstFullCollectionConfirmsALeak) {
  const std::vector<Figures> seconds = replay("heap-leak-25-parallel", GcKind::kParallel);
  EXPECT_FALSE(has(seconds.at(65), "heap_growing"));
  EXPECT_TRUE(has(seconds.at(70), "heap_growing"));
}

TEST_F(RecordedSeries, ShenandoahIsForetoldByItsTroughs) {
  expect_foretold("heap-leak-25-shenandoah", GcKind::kShenandoah, Resource::kHeap, "heap_growing", 0.35);
}

TEST_F(RecordedSeries, ANativeLeakIsToldFromTheHeap) {
  expect_foretold("native-leak-17-g1", GcKind::kG1, Resource::kContainerMemory,
                  "container_memory_running_out", 0.2);
  EXPECT_THAT(evidence_, testing::HasSubstr("The growth is outside the heap"));
}

TEST_F(RecordedSeries, AMetaspaceLeakIsFollowedBetweenCollections) {
  expect_foretold("metaspace-leak-8-g1", GcKind::kG1, Resource::kMetaspace, "metaspace_running_out", 0.2);
}

TEST_F(RecordedSeries, AHeapTouchedForTheFirstTimeIsNoLeak) { expect_quiet("steady-17-g1", GcKind::kG1); }
TEST_F(RecordedSeries, NorIsShenandoahsWholeHeap) {
  expect_quiet("steady-25-shenandoah", GcKind::kShenandoah);
}
TEST_F(RecordedSeries, WarmingUpIsNoLeak) { expect_quiet("warming-17-g1", GcKind::kG1); }
TEST_F(RecordedSeries, BurstsAreNoLeak) { expect_quiet("bursty-8-parallel", GcKind::kParallel); }

TEST_F(RecordedSeries, NorIsACacheThatFills) { expect_quiet("cache-17-g1", GcKind::kG1); }

}  // namespace
}  // namespace jvmpulse
