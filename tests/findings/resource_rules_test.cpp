#include <gmock/gmock.h>

#include <string>

#include "tests/support/made_up_jvm.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using testing::HasSubstr;

class ResourceRules : public MadeUpJvm {
 protected:
  ResourceRules() : MadeUpJvm("resources") {}

  // Its evidence and its remedy; empty if it does not hold.
  std::string said_by(std::string_view rule) const {
    const auto diagnosis = diagnosis_of(rule, figures, facts());
    return diagnosis ? diagnosis->evidence + ' ' + diagnosis->remedy : "";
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

TEST_F(ResourceRules, DirectMemoryAndTheCodeCacheHaveTheirOwnRules) {
  figures.resources.outlooks = {{Resource::kDirectMemory, 64 * kMiB, 64 * kMiB},
                                {Resource::kCodeCache, 47 * kMiB, 48 * kMiB}};
  EXPECT_EQ(said_by("direct_memory"), "") << "dead buffers may fill it";
  EXPECT_THAT(said_by("code_cache"), HasSubstr("47 of 48 MiB. Raise -XX:ReservedCodeCacheSize"));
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

}  // namespace
}  // namespace jvmpulse
