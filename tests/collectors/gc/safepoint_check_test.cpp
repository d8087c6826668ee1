#include "collectors/gc/safepoint_check.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

class PausesOnStdout : public testing::Test {
 protected:
  // How many pauses pass in a second that brings `lines` of them.
  std::size_t passed_of(std::size_t lines, PauseKind kind = PauseKind::kYoung, double seconds = 0.004) {
    now_ += std::chrono::seconds(1);
    const JvmStats stats{.collections = {{"young", young}, {"full", full}},
                         .safepoints = young + full,
                         .safepoint_seconds = 0.004 * (young + full)};
    const std::vector logged(lines, GcPause{.kind = kind, .duration = Seconds(seconds)});
    return check_.filter(logged, stats, false, now_).size();
  }

  double young = 0;
  double full = 0;

 private:
  SafepointCheck check_;
  Nanos now_{};
};

TEST_F(PausesOnStdout, AreNoMoreThanTheJvmHasCounted) {
  young = 1;
  EXPECT_EQ(passed_of(37), 1U);
  EXPECT_EQ(passed_of(5), 0U);
  EXPECT_EQ(passed_of(5, PauseKind::kFull), 0U);
  young = 3;
  EXPECT_EQ(passed_of(5), 2U);
  EXPECT_LE(passed_of(9, PauseKind::kRemark) + passed_of(0), 3U);
}

TEST_F(PausesOnStdout, MayComeJustBeforeOrSecondsAfterTheirCount) {
  EXPECT_EQ(passed_of(2), 0U);
  young = 5;
  EXPECT_EQ(passed_of(0), 2U);
  for (int second = 0; second < 5; ++second) passed_of(0);
  EXPECT_EQ(passed_of(3), 3U);
}

TEST_F(PausesOnStdout, CannotClaimOldCountsOrMoreTimeThanWasSpent) {
  young = 100;
  full = 1;
  EXPECT_EQ(passed_of(1, PauseKind::kFull, 9), 0U);
  for (int second = 0; second < 15; ++second) EXPECT_EQ(passed_of(0), 0U);
  EXPECT_EQ(passed_of(1), 0U);
}

}  // namespace
}  // namespace jvmpulse
