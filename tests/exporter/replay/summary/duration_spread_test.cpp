#include "exporter/replay/summary/duration_spread.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

TEST(DurationSpread, APercentileIsAtMostAFifthOfAPercentAboveTheExactOne) {
  DurationSpread spread;
  EXPECT_EQ(spread.percentile(0.5), std::nullopt);
  for (int micros = 100'000; micros > 0; --micros) spread.add(Seconds(micros / 1e6));
  for (const double share : {0.5, 0.95, 0.99}) {
    EXPECT_GE(spread.percentile(share), share / 10);
    EXPECT_LE(spread.percentile(share), share / 10 * 1.002);
  }
  EXPECT_EQ(spread.percentile(1), 0.1);
}

}  // namespace
}  // namespace jvmpulse
