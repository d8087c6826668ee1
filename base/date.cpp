#include "base/date.h"

#include <initializer_list>

namespace jvmpulse {
namespace {

using DateSeconds = std::chrono::duration<double>;

bool skip_one_of(std::string_view& text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (!text.starts_with(word)) continue;
    text.remove_prefix(word.size());
    return true;
  }
  return false;
}

// One of `separators`, then exactly so many digits. Takes nothing unless both are there.
std::optional<int> take_date_field(std::string_view& text, std::initializer_list<std::string_view> separators,
                                   std::size_t digits, int most) {
  std::string_view rest = text;
  if (!skip_one_of(rest, separators) || rest.size() < digits) return std::nullopt;
  int value = 0;
  for (const char digit : rest.substr(0, digits)) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = value * 10 + (digit - '0');
  }
  if (value > most) return std::nullopt;
  text = rest.substr(digits);
  return value;
}

DateSeconds take_fraction(std::string_view& text) {
  constexpr double kFinestScale = 1e9;
  double digits = 0;
  double scale = 1;
  for (auto digit = take_date_field(text, {".", ","}, 1, 9); digit;
       digit = take_date_field(text, {""}, 1, 9)) {
    if (scale >= kFinestScale) continue;
    digits = digits * 10 + *digit;
    scale *= 10;
  }
  return DateSeconds(digits / scale);
}

std::chrono::minutes take_zone(std::string_view& text) {
  if (skip_one_of(text, {"Z", " Z", "UTC", " UTC"})) return {};
  const int sign = text.starts_with('-') || text.starts_with(" -") ? -1 : 1;
  const auto hours = take_date_field(text, {"+", "-", " +", " -"}, 2, 23);
  if (!hours) return {};
  return sign * std::chrono::minutes(*hours * 60 + take_date_field(text, {":", ""}, 2, 59).value_or(0));
}

}  // namespace

std::optional<DateSeconds> take_date(std::string_view& text, DateDetail least) {
  using namespace std::chrono;
  std::string_view rest = text;
  const auto years = take_date_field(rest, {""}, 4, 9999);
  const auto months = years ? take_date_field(rest, {"-"}, 2, 12) : std::nullopt;
  const auto days = months ? take_date_field(rest, {"-"}, 2, 31) : std::nullopt;
  if (!days) return std::nullopt;
  const auto date = year(*years) / *months / *days;
  const auto hour = take_date_field(rest, {"T", " "}, 2, 23);
  const auto minute = hour ? take_date_field(rest, {":"}, 2, 59) : std::nullopt;
  const auto second = minute ? take_date_field(rest, {":"}, 2, 60) : std::nullopt;
  if (!date.ok() || (hour && !minute) || (least == DateDetail::kSecond && !second)) return std::nullopt;

  const DateSeconds within_minute = second ? seconds(*second) + take_fraction(rest) : DateSeconds{};
  const auto whole_minutes = sys_days(date).time_since_epoch() + hours(hour.value_or(0)) +
                             minutes(minute.value_or(0)) - take_zone(rest);
  text = rest;
  return whole_minutes + within_minute;
}

}  // namespace jvmpulse
