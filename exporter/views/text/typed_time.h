#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/jvm/gclog/g1/g1_details.h"

// Times as people type and read them. All are since the Unix epoch, and the zone is the local one (TZ).
namespace jvmpulse {

struct TimeRange {
  std::optional<Seconds> since;
  std::optional<Seconds> until;
};

// "2h", "1h30m", "2 hours ago", "now", "03:00" (the latest), "yesterday 22:00", "2026-01-31",
// "2026-01-31T02:30+01:00", or Unix seconds or milliseconds. A day alone stands for its start.
std::optional<Seconds> read_typed_time(std::string_view text, Seconds now);

// Of --since and --until, either of which may be empty. Throws ConfigError.
TimeRange read_time_range(const std::string& since, const std::string& until, Seconds now);

// ?since= and ?until=, in a form that means the same in every zone.
std::vector<std::pair<std::string, std::string>> range_parameters(const TimeRange& range);

// `format` is that of strftime.
std::string local_time_text(Seconds time, const char* format);

}  // namespace jvmpulse
