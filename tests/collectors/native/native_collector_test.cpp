#include "collectors/native/native_collector.h"

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <string>

#include "collectors/native/part_trends.h"
#include "sources/hotspot/trace/heap_trace.h"
#include "tests/support/lone_collector.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

// A JVM with a heap of 600 MiB whose counters show only 10 of them in use, and whose parts are read on
// request.
class NativeParts : public testing::Test {
 protected:
  using Part = ResidentPart;
  static constexpr double kMiB = 1 << 20;
  static constexpr std::string_view kGrowing = "native_memory_growing";
  static constexpr std::string_view kHoarding = "malloc_holds_free_memory";
  static constexpr std::string_view kOfContainer = "container_memory_running_out";

  NativeParts() {
    truth.parts.fill(10 * kMiB);
    facts.native_memory = std::shared_ptr<const NativeMemory>();
    facts.jvm_stats = JvmStats{.gc = GcKind::kG1, .heap = MemoryUse{10 * kMiB, 600 * kMiB, 600 * kMiB}};
  }

  void grow(Part part, double mebibytes) { truth[part] = truth[part].value_or(0) + mebibytes * kMiB; }

  void tick() {
    facts.now += std::chrono::seconds(1);
    const double file = truth[Part::kFiles].value_or(0);
    const double anonymous = truth.resident() - file;
    facts.resources =
        ResourceReading{.at = facts.now,
                        .process = ProcessMemory{.anonymous = anonymous, .file = file},
                        .cgroup = std::optional(CgroupMemory{.unreclaimable = anonymous, .limit = limit})};
    resources.collect(facts, {}, figures, report);
    if (std::ranges::count(figures.requests, FactId(&Facts::native_memory)) == 0 || !is_readable) return;
    ++readings;
    truth.at = facts.now;
    truth.outside_heap = anonymous - truth[Part::kHeap].value_or(0);
    facts.native_memory = std::make_shared<const NativeMemory>(truth);
  }

  // For how many of the seconds the rule held with that severity or a worse one.
  int seconds_found(
      std::string_view rule, int seconds, const std::function<void()>& change = [] {},
      Severity least = Severity::kInfo) {
    int found = 0;
    for (int second = 0; second < seconds; ++second) {
      change();
      tick();
      const auto diagnosis = diagnosis_of(rule, figures, facts);
      if (diagnosis && diagnosis->severity.value_or(rule_named(rule).severity) <= least) ++found;
    }
    return found;
  }

  Diagnosis said_by(std::string_view rule) const {
    return diagnosis_of(rule, figures, facts).value_or(Diagnosis{});
  }

  std::shared_ptr<const HeapTrace> trace_with_inflaters(double count, Nanos age) const {
    const HeapHolder holder{.name = "static shop.Zip.open", .path = {"static shop.Zip.open", "ArrayList"}};
    return std::make_shared<const HeapTrace>(HeapTrace{
        .at = facts.now - age,
        .reachable = ReachableHeap{
            .native_owners = {{.name = "java.util.zip.Inflater", .objects = count, .holder = holder}}}});
  }

  NativeMemory truth{.cost = std::chrono::milliseconds(10)};
  std::optional<double> limit;
  bool is_readable = true;
  int readings = 0;
  LoneCollector resources{"resources"};
  Facts facts;
  Figures figures;
  Report report;
};

TEST_F(NativeParts, AQuietJvmIsReadSeldomAndAGrowingOneOften) {
  seconds_found(kGrowing, 600);
  readings = 0;
  seconds_found(kGrowing, 600, [&, sign = 1.0]() mutable { grow(Part::kMallocUsed, (sign = -sign) / 2); });
  EXPECT_EQ(readings, 2);
  readings = 0;
  seconds_found(kGrowing, 60, [&] { grow(Part::kHeap, 2); });
  EXPECT_THAT(readings, testing::AllOf(testing::Ge(10), testing::Le(14)));
  readings = 0;
  seconds_found(kGrowing, 60, [&] { grow(Part::kMallocUsed, 2); });
  EXPECT_GE(readings, 25);
}

TEST_F(NativeParts, ALeakIsNamedByItsPartWithNoLimitInSightAndEndsWhenItStops) {
  const auto leak = [&] { grow(Part::kMallocUsed, 1); };
  EXPECT_EQ(seconds_found(kGrowing, 60, leak), 0);
  seconds_found(kGrowing, 10, leak);
  EXPECT_TRUE(figures.native.wants_traces);
  EXPECT_EQ(seconds_found(kGrowing, 200, leak), 200);
  EXPECT_EQ(said_by(kGrowing).subject, "malloc_used");
  EXPECT_THAT(said_by(kGrowing).evidence,
              testing::HasSubstr("malloc's memory in use has grown by 60 MiB a minute"));
  seconds_found(kGrowing, 150);
  EXPECT_EQ(seconds_found(kGrowing, 600), 0);
}

TEST_F(NativeParts, ASlowLeakIsFoundToo) {
  const auto leak = [&] { grow(Part::kOther, 20.0 / 3600); };
  seconds_found(kGrowing, 4 * 3600, leak);
  EXPECT_EQ(seconds_found(kGrowing, 600, leak), 600);
  EXPECT_LT(readings, 400);
}

TEST_F(NativeParts, JavaObjectsThatGrowWithItGiveTheSubject) {
  seconds_found(kGrowing, 100, [&] { grow(Part::kMallocUsed, 1); });
  figures.leaks.trace = trace_with_inflaters(2500, {});
  figures.leaks.past = {trace_with_inflaters(1500, std::chrono::seconds(40))};
  EXPECT_EQ(said_by(kGrowing).subject, "static shop.Zip.open");
  EXPECT_THAT(said_by(kGrowing).evidence,
              testing::HasSubstr("java.util.zip.Inflater have grown by 1,000 in 40 s, to 2,500"));
  figures.leaks.past = {trace_with_inflaters(2497, std::chrono::seconds(40))};
  EXPECT_EQ(said_by(kGrowing).subject, "malloc_used") << "three more are chance";
}

TEST_F(NativeParts, StepsSawteethAndTheCollectorsTablesAreNoLeaks) {
  int second = 0;
  EXPECT_EQ(seconds_found(kGrowing, 900, [&] { grow(Part::kMallocUsed, ++second % 30 < 10 ? 20 : -10); }), 0);
  grow(Part::kOther, 500);
  EXPECT_EQ(seconds_found(kGrowing, 600), 0);
  const auto fill_heap = [&] {
    grow(Part::kHeap, 20);
    grow(Part::kMallocUsed, 2);
  };
  EXPECT_EQ(seconds_found(kGrowing, 600, fill_heap), 0);
}

TEST_F(NativeParts, FreeMemoryThatIsHeldHasItsOwnRemedyAndWarnsOnlyNearTheLimit) {
  grow(Part::kMallocFree, 300);
  EXPECT_EQ(seconds_found(kHoarding, 14), 0);
  seconds_found(kHoarding, 30);
  EXPECT_THAT(said_by(kHoarding).remedy, testing::HasSubstr("TrimNativeHeapInterval"));
  EXPECT_EQ(seconds_found(
                kHoarding, 5, [] {}, Severity::kWarning),
            0);
  limit = 390 * kMiB;
  EXPECT_EQ(seconds_found(
                kHoarding, 5, [] {}, Severity::kWarning),
            5);
  EXPECT_EQ(said_by(kOfContainer).subject, "malloc_free");
  grow(Part::kMallocFree, -290);
  seconds_found(kHoarding, 6);
  EXPECT_EQ(seconds_found(kHoarding, 60), 0);
}

TEST_F(NativeParts, FreshRegionsOfTheHeapAreNoGrowthOutsideIt) {
  limit = 750 * kMiB;
  EXPECT_EQ(seconds_found(kOfContainer, 110, [&] { grow(Part::kHeap, 5); }), 0);
  EXPECT_EQ(figures.memory.value_or(MemoryFigures{}).outside_heap, 70 * kMiB);
}

TEST_F(NativeParts, WhereTheyCannotBeMeasuredTheGuessNeverPages) {
  limit = 750 * kMiB;
  is_readable = false;
  facts.native_memory = Problem{.reason = Reason::kYamaForbids};
  EXPECT_EQ(seconds_found(
                kOfContainer, 110, [&] { grow(Part::kHeap, 5); }, Severity::kCritical),
            0);
  EXPECT_THAT(said_by(kOfContainer).evidence, testing::HasSubstr("That is an estimate"));
  EXPECT_EQ(rule_named(kGrowing).judge(facts, figures).problem.value_or(Problem{}).reason,
            Reason::kYamaForbids);
}

TEST_F(NativeParts, AMeasuredLeakPagesAndItsPartIsNamed) {
  limit = 750 * kMiB;
  truth.cost = std::chrono::milliseconds(80);
  EXPECT_GT(seconds_found(
                kOfContainer, 100, [&] { grow(Part::kDirectBuffers, 5); }, Severity::kCritical),
            5);
  EXPECT_THAT(said_by(kOfContainer).evidence,
              testing::HasSubstr("What grows most is the memory of direct buffers: by 300 MiB a minute"));
  const ResourceOutlook* outlook = figures.resources.find(Resource::kContainerMemory);
  ASSERT_TRUE(outlook != nullptr && outlook->exhaustion);
  EXPECT_NEAR(outlook->exhaustion->seconds, (750 - 580) / 5.0, 3);
}

TEST_F(NativeParts, AnAbsentPartHasNoSeriesAndAFailedReadingEndsAllInTime) {
  truth[Part::kMallocFree].reset();
  seconds_found(kGrowing, 2);
  LoneCollector alone("native_memory");
  alone.collect(facts, {}, report);
  EXPECT_EQ(value_in(report, kResidentPartBytes, {"heap"}), 10 * kMiB);
  EXPECT_EQ(value_in(report, kResidentPartBytes, {"malloc_free"}), std::nullopt);
  facts.native_memory = Problem{.reason = Reason::kReadError};
  EXPECT_EQ(alone.collect(facts, {}, report).reason, Reason::kNone);
  facts.now += std::chrono::seconds(31);
  EXPECT_EQ(alone.collect(facts, {}, report).reason, Reason::kReadError);
  EXPECT_EQ(value_in(report, kResidentPartBytes, {"heap"}), std::nullopt);
}

TEST_F(NativeParts, TrendsGoOnAfterARestart) {
  PartTrends before;
  const auto leak = [&](PartTrends& trends) {
    for (int minute = 0; minute < 40; ++minute) {
      truth.at += std::chrono::minutes(1);
      grow(Part::kMallocUsed, 1);
      trends.add(truth);
    }
    NativeFigures native;
    trends.describe(native, to_seconds(truth.at));
    return native.growing.at(0);
  };
  EXPECT_FALSE(leak(before).is_leak);
  StateArchive saved;
  before.keep(saved);
  const std::string bytes = saved.take();
  StateArchive restored(bytes);
  PartTrends after;
  after.keep(restored);
  restored.finish();
  const PartGrowth growth = leak(after);
  EXPECT_TRUE(growth.is_leak);
  EXPECT_EQ(growth.window_seconds, 79 * 60);
}

}  // namespace
}  // namespace jvmpulse
