#include "sources/linux/proc/cpu_split.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

TEST(CpuSplit, CarriesTheLatestShareForward) {
  CpuSplit split;
  split.learn(100s, 0s);
  split.learn(103s, 1s);
  const CpuSplit::Modes modes = split.divide(108s);
  EXPECT_EQ(modes.user, 106s);
  EXPECT_EQ(modes.system, 2s);
}

TEST(CpuSplit, AModeThatRanAheadWaitsForTheOther) {
  CpuSplit split;
  split.learn(10s, 0s);
  EXPECT_EQ(split.divide(12s).user, 12s);
  split.learn(10s, 3s);
  EXPECT_EQ(split.divide(13s).system, 1s);
  split.learn(14s, 3s);
  EXPECT_EQ(split.divide(17s).system, 3s);
}

RC_GTEST_PROP(CpuSplit, TheModesAddUpAndNeverFall, ()) {
  const bool learns_every_tick = *rc::gen::arbitrary<bool>();
  CpuSplit split;
  CpuSplit::Modes truth;
  CpuSplit::Modes before;
  for (int tick = 0; tick < 30; ++tick) {
    truth.user += *rc::gen::element(0ms, 10ms, 700ms);
    truth.system += *rc::gen::element(0ms, 10ms, 700ms);
    if (learns_every_tick || tick % 4 == 0) split.learn(truth.user, truth.system);
    const CpuSplit::Modes modes = split.divide(truth.user + truth.system);
    RC_ASSERT(modes.user + modes.system == truth.user + truth.system);
    RC_ASSERT(modes.user >= before.user && modes.system >= before.system);
    RC_ASSERT(!learns_every_tick || modes.system == truth.system);
    before = modes;
  }
}

}  // namespace
}  // namespace jvmpulse
