#include "exporter/replay/formats/chart_rows.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>

#include "exporter/views/status/page.h"

namespace jvmpulse {
namespace {

TEST(ChartRows, PastTheLimitRowsKeepTheCountTheSumAndTheExtremes) {
  constexpr std::size_t kLimit = 8;
  std::mt19937 random(1);
  ThinnedRows<TimedRow> pauses(kLimit);
  ThinnedRows<HeapRow> heap(kLimit);
  double longest = 0;
  double shortest = 1000;
  double total = 0;
  for (std::uint32_t added = 1; added < 200; ++added) {
    const auto value = static_cast<double>(random() % 1000);
    longest = std::max(longest, value);
    shortest = std::min(shortest, value);
    total += value;
    pauses.add({.at = value, .seconds = value, .total_seconds = value});
    heap.add({.at = value, .before = value, .after = value, .lowest_after = value});

    ASSERT_LE(pauses.rows().size(), kLimit);
    EXPECT_EQ(pauses.group_size() == 1, added <= kLimit);
    TimedRow all{.count = 0};
    HeapRow extremes{.lowest_after = 1000};
    for (const TimedRow& row : pauses.rows()) all.absorb(row);
    for (const HeapRow& row : heap.rows()) extremes.absorb(row);
    EXPECT_EQ(all.count, added);
    EXPECT_EQ(all.total_seconds, total);
    EXPECT_THAT((std::array{all.seconds, all.at, extremes.after, extremes.before, extremes.at}),
                testing::Each(longest));
    EXPECT_EQ(extremes.lowest_after, shortest);
  }
}

TEST(HtmlReport, CarriesTheLicenceOfDygraphs) {
  EXPECT_THAT(std::string(report_page_html()), testing::HasSubstr("Permission is hereby granted"));
}

}  // namespace
}  // namespace jvmpulse
