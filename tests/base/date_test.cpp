#include "base/date.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

constexpr double kLastOfJanuary = 1769817600;

TEST(Date, TakesEachFormAndLeavesWhatFollows) {
  const std::pair<std::string_view, double> cases[] = {{"2026-01-31]", 0},
                                                       {"2026-01-31 02:30 UTC]", 9000},
                                                       {"2026-01-31T02:30:05,25+0100]", 5405.25},
                                                       {"2026-01-31T02:30:05.250000000001-01:30]", 14405.25},
                                                       {"2026-01-31T02:30:05Z]", 9005}};
  for (auto [text, seconds] : cases) {
    SCOPED_TRACE(text);
    EXPECT_EQ(take_date(text, DateDetail::kDay), std::chrono::duration<double>(kLastOfJanuary + seconds));
    EXPECT_EQ(text, "]");
  }
}

TEST(Date, TakesNothingOfWhatIsNoDate) {
  for (const std::string_view given :
       {"", "2026-02-30T00:00:00", "2026-01-31T24:00:00", "2026-01-31T02:30", "12.5: "}) {
    std::string_view text = given;
    EXPECT_EQ(take_date(text, DateDetail::kSecond), std::nullopt) << given;
    EXPECT_EQ(text, given);
  }
}

}  // namespace
}  // namespace jvmpulse
