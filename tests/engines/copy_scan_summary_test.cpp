#include "engines/copy_scan_summary.h"

#include <gtest/gtest.h>

#include <array>

namespace jvmpulse {
namespace {

TEST(CopyScanSummary, IsEmptyForACollectionWithoutReports) { EXPECT_TRUE(summarize({}).empty()); }

TEST(CopyScanSummary, WeighsSlicesByTheirReportsAndKeepsTheWorst) {
  const std::array<CopyScanRecord, 2> history = {{
      {.sum = {.reports = 96, .scanned = 48000, .copied = 48000, .waits = 0}, .batches = 3, .threads = 12},
      {.sum = {.reports = 32, .scanned = 16000, .copied = 8000, .waits = 96}, .batches = 1, .threads = 4},
  }};
  const CopyScanSummary summary = summarize(history);
  EXPECT_EQ(summary.workers, 4);
  EXPECT_EQ(summary.ratio, 0.875);
  EXPECT_EQ(summary.running, 0.8125);
  EXPECT_EQ(summary.lowest_factor, 0.125);
  EXPECT_EQ(summary.factor, (3 * 1 + 0.125) / 4);
}

TEST(CopyScanSummary, SharesStayWithinZeroAndOneOrAreUnknown) {
  EXPECT_EQ(bounded_share(3, 2), 1);
  EXPECT_EQ(bounded_share(-1, 2), 0);
  EXPECT_EQ(bounded_share(0, 0), std::nullopt);
  EXPECT_EQ(bounded_share(std::nullopt, 2), std::nullopt);
}

}  // namespace
}  // namespace jvmpulse
