#include "exporter/views/text/typed_time.h"

#include <gmock/gmock.h>

#include "base/format.h"
#include "exporter/config/yaml_file.h"
#include "tests/exporter/views/text/local_zone.h"

namespace jvmpulse {
namespace {

class TypedTime : public testing::Test {
 protected:
  static std::string in_utc(std::optional<Seconds> time) { return time ? date_text(time->count()) : "none"; }

  BerlinTime zone_;
  Seconds now_{1774769400};  // 09:30 on 2026-03-29, the morning on which the clocks went forward
};

TEST_F(TypedTime, TakesWhatPeopleType) {
  for (const auto& [typed, utc] : std::initializer_list<std::pair<const char*, const char*>>{
           {"now", "2026-03-29 07:30:00"},
           {"2h", "2026-03-29 05:30:00"},
           {"-1h30m", "2026-03-29 06:00:00"},
           {" 2 Hours  ago", "2026-03-29 05:30:00"},
           {"1.5d", "2026-03-27 19:30:00"},
           {"999999999w", "1970-01-01 00:00:00"},
           {"03:00", "2026-03-29 01:00:00"},
           {"1:30", "2026-03-29 00:30:00"},
           {"22:00", "2026-03-28 21:00:00"},
           {"10pm", "2026-03-28 21:00:00"},
           {"12:15 am", "2026-03-28 23:15:00"},
           {"03:00:15 utc", "2026-03-29 03:00:15"},
           {"today", "2026-03-28 23:00:00"},
           {"Yesterday", "2026-03-27 23:00:00"},
           {"yesterday 9:00", "2026-03-28 08:00:00"},
           {"2026-01-31", "2026-01-30 23:00:00"},
           {"2026-07-31 02:30", "2026-07-31 00:30:00"},
           {"2026-01-31T02:30:05.120Z", "2026-01-31 02:30:05"},
           {"2026-01-31T02:30-05:00", "2026-01-31 07:30:00"},
           {"2026-01-31 02:30:00 UTC", "2026-01-31 02:30:00"},
           {"Sat 2026-01-31 02:30:00 CET", "2026-01-31 01:30:00"},
           {"@1774769400", "2026-03-29 07:30:00"},
           {"1774769400000", "2026-03-29 07:30:00"}})
    EXPECT_EQ(in_utc(read_typed_time(typed, now_)), utc) << typed;
}

TEST_F(TypedTime, RefusesWhatIsUnclear) {
  for (const char* typed :
       {"", "3", "2 months", "5ms", "25:00", "13pm", "2026-02-30", "31.01.2026", "03:00 PST", "soon"})
    EXPECT_EQ(in_utc(read_typed_time(typed, now_)), "none") << typed;
}

TEST_F(TypedTime, ARangeOfTimesOfDayRunsForward) {
  const TimeRange night = read_time_range("22:00", "04:00", now_);
  EXPECT_EQ(in_utc(night.since), "2026-03-28 21:00:00");
  EXPECT_EQ(in_utc(night.until), "2026-03-29 02:00:00");
  EXPECT_EQ(in_utc(read_time_range("09:00", "10:00", now_).until), "2026-03-29 08:00:00");
  EXPECT_EQ(in_utc(read_time_range("2026-01-31 02:00", "03:00", now_).until), "2026-01-31 02:00:00");
  EXPECT_THROW(read_time_range("1h", "2h", now_), ConfigError);
  EXPECT_THROW(read_time_range("", "soon", now_), ConfigError);
}

TEST_F(TypedTime, ARangeMeansTheSameToAServer) {
  for (const char* since : {"03:00", "999999999w"}) {
    const TimeRange range = read_time_range(since, "", now_);
    const auto sent = range_parameters(range);
    const TimeRange received = read_time_range(sent.at(0).second, sent.at(1).second, now_ + Seconds(1e6));
    EXPECT_EQ(received.since, range.since);
    EXPECT_FALSE(received.until);
  }
}

}  // namespace
}  // namespace jvmpulse
