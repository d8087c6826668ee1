#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "collectors/limits/resources_collector.h"
#include "tests/support/made_up_jvm.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using testing::HasSubstr;

constexpr std::string_view kOfMachine = "machine_memory_running_out";

class ResourceRules : public MadeUpJvm {
 protected:
  ResourceRules() : MadeUpJvm("resources") {}

  // Its evidence and its remedy; empty if it does not hold.
  std::string said_by(std::string_view rule) const {
    const auto diagnosis = diagnosis_of(rule, figures, facts());
    return diagnosis ? diagnosis->evidence + ' ' + diagnosis->remedy : "";
  }

  std::optional<Severity> severity_by(std::string_view rule) const {
    const auto diagnosis = diagnosis_of(rule, figures, facts());
    return diagnosis ? diagnosis->severity : std::nullopt;
  }

  Reason obstacle_to(std::string_view rule) const {
    return rule_named(rule).judge(facts(), figures).problem.value_or(Problem{.reason = Reason::kNone}).reason;
  }

  // For how many of the seconds the rule held.
  int seconds_found(std::string_view rule, int seconds, const std::function<void()>& change) {
    int found = 0;
    for (int second = 0; second < seconds; ++second) {
      run(1, change);
      found += said_by(rule).empty() ? 0 : 1;
    }
    return found;
  }

  // Classes of 10 KiB, in a metaspace of at most 100 MiB. When that is full, all but `kept` MiB are unloaded.
  void load_classes(double mebibytes, double kept) {
    options.max_metaspace = 100 * kMiB;
    double used = stats.metaspace.value_or(MemoryUse{}).used / kMiB + mebibytes;
    stats.loaded_classes = stats.loaded_classes.value_or(0) + 100 * mebibytes;
    if (used > 100) {
      stats.unloaded_classes = stats.unloaded_classes.value_or(0) + 100 * (used - kept);
      used = kept;
    }
    stats.metaspace = MemoryUse{used * kMiB, used * kMiB};
  }

  void hold_direct_memory(double mebibytes) {
    hotspot = HotSpotReading{
        .buffers = BufferPools{.direct = {.capacity = mebibytes * kMiB}, .direct_limit = 100 * kMiB}};
  }

  void touch_eden() {
    resident += 4;
    eden().used += 4 * kMiB;
  }
};

TEST_F(ResourceRules, ANativeLeakIsNotBlamedOnTheHeap) {
  run(100, [&] { resident += 5; });
  EXPECT_THAT(said_by("container_memory_running_out"),
              HasSubstr("holds 600 of 1000 MiB, and has grown by 300 MiB a minute"));
  EXPECT_THAT(said_by("container_memory_running_out"), HasSubstr("in about 80 s"));
  EXPECT_THAT(said_by("container_memory_running_out"), HasSubstr("NativeMemoryTracking"));
  EXPECT_EQ(said_by("heap_exceeds_limit"), "");
}

TEST_F(ResourceRules, WhatOthersHoldIsNotBlamedOnTheJvm) {
  run(100, [&] { others += 5; });
  EXPECT_THAT(said_by("container_memory_running_out"),
              HasSubstr("500 MiB are not the JVM's own. Look for other processes"));
}

TEST_F(ResourceRules, AHeapTouchedForTheFirstTimeIsNoLeak) {
  run(95, [&] { touch_eden(); });
  EXPECT_EQ(said_by("container_memory_running_out"), "");
  EXPECT_EQ(said_by("heap_exceeds_limit"), "");
}

TEST_F(ResourceRules, NorIsAnEdenThatReadsAsEmpty) {
  eden().used = 0;
  run(95, [&] { resident += 4; });
  EXPECT_EQ(said_by("container_memory_running_out"), "");
}

TEST_F(ResourceRules, WithoutCountersOnlyGrowthBeyondTheHeapsMaximumCounts) {
  has_counters = false;
  options.max_heap = 600 * kMiB;
  run(120, [&] { resident += 4; });
  EXPECT_EQ(said_by("container_memory_running_out"), "");
  run(50, [&] { resident += 4; });
  EXPECT_THAT(said_by("container_memory_running_out"), HasSubstr("How much of that is heap cannot be seen"));
}

TEST_F(ResourceRules, AHeapThatCannotFitIsKnownAtOnceAndItsFillingIsForecast) {
  resident = 22;
  container.limit = 610 * kMiB;
  run(1);
  EXPECT_THAT(said_by("heap_exceeds_limit"), HasSubstr("600 MiB, about 12 MiB lie outside it"));
  EXPECT_THAT(said_by("heap_exceeds_limit"), HasSubstr("Set -Xmx537m, or raise the memory limit to 680 MiB"));
  run(70, [&] { touch_eden(); });
  EXPECT_THAT(said_by("container_memory_running_out"), HasSubstr("The growth is the heap's"));
}

TEST_F(ResourceRules, ALeakThatHasReachedItsLimitStaysAFinding) {
  run(50, [&] { reading.file_descriptors->used += 10; });
  EXPECT_THAT(said_by("file_descriptors_running_out"),
              HasSubstr("510 of 1000, and has grown by 600 a minute"));
  run(49, [&] { reading.file_descriptors->used += 10; });
  run(200);
  EXPECT_THAT(said_by("file_descriptors_running_out"), HasSubstr("is 1000 of 1000. See what is open"));
}

TEST_F(ResourceRules, TheRemedyNamesTheThreadLimitThatBinds) {
  reading.threads = ThreadAllowance{{99, 100}, ThreadAllowance::Limit::kRlimitNproc};
  run(1);
  EXPECT_THAT(said_by("threads_running_out"), HasSubstr("ulimit -u"));
  reading.threads = ThreadAllowance{{99, 100}, ThreadAllowance::Limit::kPidsMax};
  run(1);
  EXPECT_THAT(said_by("threads_running_out"), HasSubstr("podPidsLimit"));
}

TEST_F(ResourceRules, DirectMemoryMayBeFullOfDeadBuffers) {
  hold_direct_memory(100);
  run(30);
  EXPECT_EQ(said_by("direct_memory_running_out"), "");
  EXPECT_EQ(obstacle_to("direct_memory_running_out"), Reason::kNone);
}

TEST_F(ResourceRules, AFullCodeCacheIsOnlyAWarning) {
  hotspot = HotSpotReading{.code_cache = CodeCache{}};
  run(1);
  figures.resources.outlooks = {{Resource::kCodeCache, 47 * kMiB, 48 * kMiB, Exhaustion{10, 1, 60}}};
  EXPECT_THAT(said_by("code_cache_running_out"), HasSubstr("Raise -XX:ReservedCodeCacheSize"));
  EXPECT_EQ(severity_by("code_cache_running_out"), Severity::kWarning);
}

TEST_F(ResourceRules, MetaspaceThatUnloadedClassesLeftCommittedIsFree) {
  stats.metaspace = MemoryUse{60 * kMiB, 99 * kMiB};
  run(1);
  EXPECT_EQ(figures.resources.find(Resource::kMetaspace), nullptr) << "it has no limit";
  options.max_metaspace = 100 * kMiB;
  run(1);
  EXPECT_THAT(said_by("metaspace_running_out"), HasSubstr("99 of 100 MiB. Raise -XX:MaxMetaspaceSize"));
  stats.metaspace = MemoryUse{20 * kMiB, 99 * kMiB};
  run(1);
  EXPECT_EQ(said_by("metaspace_running_out"), "");
}

TEST_F(ResourceRules, ALeakIsAWarningUntilItsEndIsNearAndCriticalAtTheLimit) {
  const auto leak = [&] { reading.file_descriptors->used += 10; };
  run(60, leak);
  EXPECT_EQ(severity_by("file_descriptors_running_out"), Severity::kWarning);
  run(20, leak);
  EXPECT_EQ(severity_by("file_descriptors_running_out"), Severity::kCritical);
  run(15, leak);
  run(200);
  EXPECT_EQ(severity_by("file_descriptors_running_out"), Severity::kWarning) << "it has stopped at 96%";
  run(4, leak);
  EXPECT_EQ(severity_by("file_descriptors_running_out"), Severity::kCritical);
}

TEST_F(ResourceRules, ASlowLeakWithHoursLeftIsAWarning) {
  run(1);
  figures.resources.outlooks = {{Resource::kFileDescriptors, 800, 1000, Exhaustion{7200, 0.03, 9000}}};
  EXPECT_EQ(severity_by("file_descriptors_running_out"), Severity::kWarning);
}

TEST_F(ResourceRules, AmpleRoomIsClearAtOnceAndLittleRoomOnceItsTrendIsKnown) {
  reading.file_descriptors->used = 900;
  run(1);
  EXPECT_EQ(obstacle_to("container_memory_running_out"), Reason::kNone);
  EXPECT_EQ(obstacle_to(kOfMachine), Reason::kNone);
  EXPECT_EQ(obstacle_to("file_descriptors_running_out"), Reason::kFirstSample);
  run(20);
  EXPECT_EQ(obstacle_to("file_descriptors_running_out"), Reason::kNone);
}

TEST_F(ResourceRules, ALeakOfDirectMemoryOutlastsAGapInItsReadingsAndInCollections) {
  double held = 0;
  run(40, [&] {
    hold_direct_memory(++held);
    ++stats.collections.front().count;
  });
  EXPECT_EQ(severity_by("direct_memory_running_out"), Severity::kWarning);
  hotspot->buffers = Problem{.reason = Reason::kObjectsMoving};
  run(30, [&] { ++held; });
  EXPECT_EQ(obstacle_to("direct_memory_running_out"), Reason::kObjectsMoving);
  run(10, [&] { hold_direct_memory(++held); });
  EXPECT_THAT(said_by("direct_memory_running_out"), HasSubstr("in about 20 s"));
  EXPECT_EQ(severity_by("direct_memory_running_out"), Severity::kCritical);
  run(20);
  EXPECT_EQ(said_by("direct_memory_running_out"), "") << "it has stopped growing";
}

TEST_F(ResourceRules, AMetaspaceThatWasSeenEmptiedMayFillAgain) {
  const auto load = [&] { load_classes(2.5, 5); };
  EXPECT_GT(seconds_found("metaspace_running_out", 41, load), 0);
  EXPECT_EQ(seconds_found("metaspace_running_out", 600, load), 0);
}

TEST_F(ResourceRules, ALeakUnderASawtoothShowsInItsTroughs) {
  double kept = 0;
  run(400, [&] { load_classes(2.5, kept += 0.15); });
  ASSERT_THAT(said_by("metaspace_running_out"), HasSubstr("has grown by"));
  // An hour's 540 MiB, from a few troughs.
  EXPECT_NEAR(figures.resources.find(Resource::kMetaspace)->exhaustion->growth_per_second, 0.15 * kMiB,
              0.01 * kMiB);
}

TEST_F(ResourceRules, AMetaspaceThatFullCollectionsNoLongerEmptyIsFound) {
  run(80, [&] { load_classes(2.5, 2.5); });
  stats.collections.push_back({"full"});
  run(1);
  EXPECT_EQ(said_by("metaspace_running_out"), "");
  run(4, [&] { ++stats.collections.back().count; });
  EXPECT_THAT(said_by("metaspace_running_out"), HasSubstr("100 of 100 MiB"));
}

TEST_F(ResourceRules, MappingsThatAreCountedSeldomAreForecast) {
  run(1);
  EXPECT_EQ(obstacle_to("mappings_running_out"), Reason::kNotRead);
  for (int second = 0; second <= 36; second += 2) {
    reading.mappings = DatedAllowance{{1300.0 * second, 65'000}, facts().now};
    run(2);
  }
  EXPECT_THAT(said_by("mappings_running_out"), HasSubstr("46800 of 65000"));
  EXPECT_THAT(said_by("mappings_running_out"), HasSubstr("in about 12 s"));
  EXPECT_EQ(severity_by("mappings_running_out"), Severity::kCritical);
}

TEST_F(ResourceRules, ThreadsThatCannotBeCountedAreUnchecked) {
  reading.threads = ThreadAllowance{{30, 4096}, ThreadAllowance::Limit::kRlimitNproc, true};
  run(1);
  EXPECT_EQ(obstacle_to("threads_running_out"), Reason::kUserThreadsHidden);
}

TEST_F(ResourceRules, AJvmThatIsHeldAtMemoryHighIsCritical) {
  container.high = 400 * kMiB;
  resident = 390;
  Pressure pressure;
  container.pressure = pressure;
  run(30);
  EXPECT_EQ(severity_by("container_memory_running_out"), Severity::kWarning);
  run(15, [&] {
    pressure.some += std::chrono::milliseconds(800);
    container.pressure = pressure;
  });
  EXPECT_THAT(said_by("container_memory_running_out"),
              HasSubstr("390 of 400 MiB. That limit is memory.high"));
  EXPECT_EQ(severity_by("container_memory_running_out"), Severity::kCritical);
}

TEST_F(ResourceRules, ANativeLeakWithNoLimitIsFoundLongBeforeTheMachineIsFull) {
  container.limit.reset();
  const auto leak = [&] { resident += 100.0 / 60; };
  run(180, leak);
  EXPECT_THAT(said_by(kOfMachine), HasSubstr("outside the heap has grown by 100 MiB a minute"));
  EXPECT_EQ(severity_by(kOfMachine), Severity::kWarning);
  EXPECT_NEAR(value_in(report, kResourceExhaustion, {"machine_memory"}).value_or(0), 23'600 * 0.6, 1);
  neighbours = 22'000;
  run(60, leak);
  EXPECT_EQ(severity_by(kOfMachine), Severity::kCritical);
}

TEST_F(ResourceRules, TheMachineCountsOnlyWhereItRunsOutBeforeTheContainer) {
  container.limit = 8000 * kMiB;
  EXPECT_EQ(seconds_found(kOfMachine, 300, [&] { resident += 2; }), 0);
  container.limit = 64'000 * kMiB;
  run(1);
  EXPECT_NE(said_by(kOfMachine), "");
}

TEST_F(ResourceRules, AMachineThatANeighbourFillsIsNotBlamedOnTheJvm) {
  container.limit.reset();
  const auto grow = [&] {
    neighbours += 235;
    resident += 1;
  };
  EXPECT_EQ(seconds_found(kOfMachine, 101, grow), 0);
  EXPECT_GT(value_in(report, kResourceUtilization, {"machine_memory"}), 0.99);
}

TEST_F(ResourceRules, NorIsALargeHeapThatIsTouchedForTheFirstTimeWithItsTables) {
  container.limit.reset();
  stats.heap = MemoryUse{0, 16'000 * kMiB, 16'000 * kMiB};
  eden().committed = 15'000 * kMiB;
  const auto touch = [&] {
    resident += 21;
    eden().used += 20 * kMiB;
  };
  EXPECT_EQ(seconds_found(kOfMachine, 700, touch), 0);
}

TEST_F(ResourceRules, NorIsAWidenedEdenThatReadsAsEmpty) {
  container.limit.reset();
  stats.heap_use_lags = true;
  eden().used = 0;
  run(1);
  ++stats.collections.front().count;
  stats.heap = MemoryUse{0, 4200 * kMiB, 4200 * kMiB};
  eden().committed = 4000 * kMiB;
  EXPECT_EQ(seconds_found(kOfMachine, 700, [&] { resident += 5; }), 0);
}

TEST_F(ResourceRules, AHeapThatDoesNotFitTheMachineIsForecast) {
  container.limit.reset();
  neighbours = 23'500;
  run(60, [&] { touch_eden(); });
  EXPECT_THAT(said_by(kOfMachine), HasSubstr("Lower -Xmx"));
}

}  // namespace
}  // namespace jvmpulse
