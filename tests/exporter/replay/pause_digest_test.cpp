#include "exporter/replay/pause_digest.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

TEST(DurationSpread, APercentileIsAtMostAFifthOfAPercentAboveTheExactOne) {
  DurationSpread spread;
  for (int micros = 100'000; micros > 0; --micros) spread.add(Seconds(micros / 1e6));
  for (const double share : {0.5, 0.95, 0.99}) {
    EXPECT_GE(spread.percentile(share).count(), share / 10);
    EXPECT_LE(spread.percentile(share).count(), share / 10 * 1.002);
  }
  EXPECT_EQ(spread.percentile(1).count(), 0.1);
}

TEST(PauseDigest, LeavesOutTheTimeBetweenTwoJvms) {
  PauseDigest digest;
  digest.add({.duration = Seconds(1), .end_time = Seconds(100)});
  digest.add({.duration = Seconds(1), .end_time = Seconds(110)});
  digest.add({.duration = Seconds(2), .follows_restart = true, .end_time = Seconds(5000)});
  EXPECT_EQ(digest.elapsed(), Seconds(1 + 10 + 2));
  EXPECT_EQ(digest.restarts(), 1U);
}

}  // namespace
}  // namespace jvmpulse
