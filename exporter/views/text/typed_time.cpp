#include "exporter/views/text/typed_time.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cmath>
#include <ctime>

#include "base/date.h"
#include "base/format.h"
#include "base/text.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {
namespace {

constexpr Seconds kTypedDay = std::chrono::hours(24);
constexpr Seconds kLatestTypedTime{4e9};  // in 2096, and well inside what nanoseconds can count

std::optional<Seconds> read_whole_date(std::string_view text) {
  const auto date = take_date(text, DateDetail::kDay);
  return text.empty() ? date : std::nullopt;
}

// With no zone of its own it is a reading of the local clock.
std::optional<Seconds> read_local_date(const std::string& text) {
  const std::optional<Seconds> reading = read_whole_date(text + 'Z');
  if (!reading) return read_whole_date(text);
  const auto whole = static_cast<std::time_t>(std::floor(reading->count()));
  std::tm fields{};
  ::gmtime_r(&whole, &fields);
  fields.tm_isdst = -1;
  return *reading + Seconds(static_cast<double>(std::mktime(&fields) - whole));
}

std::optional<Seconds> read_typed_age(std::string text) {
  static const RE2 kPart(
      R"((\d{1,9}(?:\.\d+)?) ?(SEC(?:OND)?S?|MIN(?:UTE)?S?|HOURS?|HRS?|DAYS?|WEEKS?|[SMHDW]) ?)");
  RE2::GlobalReplace(&text, "^(?:NOW)?-| AGO$", "");
  re2::StringPiece rest(text);
  std::optional<Seconds> age;
  double number = 0;
  for (std::string unit; RE2::Consume(&rest, kPart, &number, &unit);) {
    constexpr std::array<double, 5> kSeconds{1, 60, 3600, 86400, 604800};
    age =
        age.value_or(Seconds{}) + Seconds(number * kSeconds.at(std::string_view("SMHDW").find(unit.front())));
  }
  return rest.empty() ? age : std::nullopt;
}

// "3:00", "3 PM" or "03:00:15 UTC" in the form of ISO 8601. Empty if it is none of these.
std::string iso_clock_of(const std::string& text) {
  int hour = 0;
  std::string minutes;
  std::string half;
  std::string zone;
  if (!RE2::FullMatch(text, R"((\d\d?)(:\d\d(?::[\d.,]+)?)?(?: ?([AP])M)?( ?(?:Z|UTC|[+-][\d:]+))?)", &hour,
                      &minutes, &half, &zone))
    return "";
  if (half.empty() ? minutes.empty() : hour < 1 || hour > 12) return "";
  if (!half.empty()) hour = hour % 12 + (half == "P" ? 12 : 0);
  return fmt::format("{:02}{}{}", hour, minutes.empty() ? ":00" : minutes, zone);
}

// Counted on the calendar, since a day may have 23 or 25 hours.
std::string local_day_of(Seconds now, int days_later) {
  const auto today = read_whole_date(local_time_text(now, "%Y-%m-%d"));
  return date_text((today.value_or(now) + days_later * kTypedDay).count()).substr(0, sizeof "2026-01-31" - 1);
}

std::optional<Seconds> read_any_time(const std::string& text, Seconds now) {
  if (text == "NOW") return now;
  if (double number = 0; RE2::FullMatch(text, R"(@?(0|\d{9,13}(?:\.\d+)?))", &number))
    return Seconds(number > 1e11 ? number / 1000 : number);
  if (const auto age = read_typed_age(text)) return std::max(now - *age, Seconds{});
  if (const std::string clock = iso_clock_of(text); !clock.empty()) {
    for (int day = 1; day >= -2; --day) {
      if (const auto time = read_local_date(local_day_of(now, day) + ' ' + clock); time && *time <= now)
        return time;
    }
    return std::nullopt;
  }
  std::string day;
  std::string clock;
  if (!RE2::FullMatch(text, R"((TODAY|YESTERDAY|\d{4}-\d\d-\d\d)(?:(?:T| AT | )(.+))?)", &day, &clock))
    return std::nullopt;
  if (day == "TODAY" || day == "YESTERDAY") day = local_day_of(now, day == "TODAY" ? 0 : -1);
  const std::string iso_clock = iso_clock_of(clock);
  return read_local_date(joined({day, iso_clock.empty() ? clock : iso_clock}, " "));
}

std::string typed_in_capitals(std::string_view typed) {
  std::string text(trim(typed));
  std::ranges::transform(text, text.begin(),
                         [](unsigned char one) { return static_cast<char>(std::toupper(one)); });
  RE2::GlobalReplace(&text, " +", " ");
  return text;
}

std::optional<Seconds> read_range_end(std::string_view flag, const std::string& text, Seconds now) {
  if (text.empty()) return std::nullopt;
  if (const auto time = read_typed_time(text, now)) return time;
  throw ConfigError(
      fmt::format("{}: \"{}\" is not a time; write it like 2h, 03:00, yesterday, \"yesterday 22:00\", "
                  "2026-01-31 or 2026-01-31T02:30+01:00",
                  flag, printable(text)));
}

}  // namespace

std::optional<Seconds> read_typed_time(std::string_view text, Seconds now) {
  std::string words = typed_in_capitals(text);
  // As `jvmpulse incidents` and systemd print it: "Sat 2026-01-31 02:30:00 CET".
  RE2::Replace(&words, R"(^(?:MON|TUE|WED|THU|FRI|SAT|SUN) (\d{4}-))", R"(\1)");
  std::optional<Seconds> time = read_any_time(words, now);
  if (const std::size_t space = words.rfind(' '); !time && space != std::string::npos) {
    const std::optional<Seconds> local = read_any_time(words.substr(0, space), now);
    if (local && local_time_text(*local, "%Z") == words.substr(space + 1)) time = local;
  }
  return time ? std::optional(std::clamp(*time, Seconds{}, kLatestTypedTime)) : std::nullopt;
}

TimeRange read_time_range(const std::string& since, const std::string& until, Seconds now) {
  constexpr const char* kFormat = "%Y-%m-%d %H:%M:%S %Z";
  TimeRange range{read_range_end("--since", since, now), read_range_end("--until", until, now)};
  if (!range.since || !range.until) return range;
  // A time of day alone is the first after --since.
  if (!iso_clock_of(typed_in_capitals(until)).empty())
    range.until = read_typed_time(until, *range.since + kTypedDay);
  if (range.since >= range.until) {
    throw ConfigError(fmt::format("--since ({}) must come before --until ({})",
                                  local_time_text(*range.since, kFormat),
                                  local_time_text(range.until.value_or(now), kFormat)));
  }
  return range;
}

std::vector<std::pair<std::string, std::string>> range_parameters(const TimeRange& range) {
  const auto text_of = [](std::optional<Seconds> time) {
    return time ? fmt::format("{:013.3f}", time->count()) : "";
  };
  return {{"since", text_of(range.since)}, {"until", text_of(range.until)}};
}

std::string local_time_text(Seconds time, const char* format) {
  const auto whole = static_cast<std::time_t>(std::clamp(time, Seconds{}, kLatestTypedTime).count());
  std::tm fields{};
  ::localtime_r(&whole, &fields);
  std::array<char, 80> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

}  // namespace jvmpulse
