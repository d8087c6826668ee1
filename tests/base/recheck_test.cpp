#include "base/recheck.h"

#include <gmock/gmock.h>

#include <vector>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

std::vector<long> seconds_due(std::chrono::seconds period, std::chrono::seconds between_readings) {
  Recheck recheck(period);
  std::vector<long> due;
  for (auto now = 0s; now <= 30s; now += between_readings) {
    if (recheck.due(now)) due.push_back(now.count());
  }
  return due;
}

TEST(Recheck, KeepsItsPeriodOnTheBeatAndTakesEveryThirdReadingOfARest) {
  EXPECT_THAT(seconds_due(10s, 1s), testing::ElementsAre(0, 10, 20, 30));
  EXPECT_THAT(seconds_due(0s, 5s), testing::ElementsAre(0, 15, 30));
  EXPECT_THAT(seconds_due(5s, 15s), testing::ElementsAre(0, 15, 30));
}

}  // namespace
}  // namespace jvmpulse
