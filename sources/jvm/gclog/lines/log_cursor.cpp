#include "sources/jvm/gclog/lines/log_cursor.h"

#include <array>
#include <chrono>

#include "base/date.h"

namespace jvmpulse {

std::optional<double> LogCursor::number() {
  constexpr std::size_t kMaxLength = 24;
  double digits = 0;
  double scale = 1;
  std::size_t length = 0;
  const auto digit_at = [&](std::size_t at) { return at < rest_.size() && is_digit(rest_[at]); };
  for (; digit_at(length); ++length) digits = digits * 10 + (rest_[length] - '0');
  if (length > 0 && digit_at(length + 1) && (rest_[length] == '.' || rest_[length] == ',')) {
    for (++length; digit_at(length); ++length) {
      digits = digits * 10 + (rest_[length] - '0');
      scale *= 10;
    }
  }
  if (length == 0 || length > kMaxLength) return std::nullopt;
  rest_.remove_prefix(length);
  return digits / scale;
}

std::optional<Seconds> LogCursor::seconds() {
  const auto value = number();
  return value ? std::optional(Seconds(*value)) : std::nullopt;
}

std::optional<Seconds> LogCursor::milliseconds() {
  const auto value = number();
  return value ? std::optional(Seconds(*value / 1000)) : std::nullopt;
}

std::optional<Seconds> LogCursor::closing_duration() const {
  if (!rest_.ends_with("ms")) return std::nullopt;
  const std::string_view text = rest_.substr(0, rest_.size() - (rest_.ends_with(" ms") ? 3 : 2));
  LogCursor word(text.substr(text.rfind(' ') + 1));
  const auto duration = word.milliseconds();
  return word.rest_.empty() ? duration : std::nullopt;
}

std::optional<std::int64_t> LogCursor::bytes() {
  constexpr std::string_view kUnits = "BKMGT";
  LogCursor ahead = *this;
  const auto value = ahead.number();
  if (!value || ahead.rest_.empty()) return std::nullopt;
  const std::size_t power = kUnits.find(ahead.rest_.front());
  if (power == std::string_view::npos) return std::nullopt;
  rest_ = ahead.rest_.substr(1);
  return bounded_count(*value * static_cast<double>(std::int64_t{1} << (10 * power)));
}

std::optional<std::int64_t> LogCursor::capacity() { return LogCursor(parenthesized().value_or("")).bytes(); }

std::optional<HeapChange> LogCursor::heap_change() {
  LogCursor ahead = *this;
  const auto before = ahead.bytes();
  ahead.parenthesized();
  if (!before || !ahead.skip("->")) return std::nullopt;
  const auto after = ahead.bytes();
  if (!after) return std::nullopt;
  const HeapChange change{*before, *after, ahead.capacity()};
  *this = ahead;
  return change;
}

std::optional<HeapChange> LogCursor::find_heap_change() const {
  const std::size_t arrow = rest_.find("->");
  if (arrow == std::string_view::npos) return std::nullopt;
  const std::size_t space = rest_.rfind(' ', arrow);
  return LogCursor(space == std::string_view::npos ? rest_ : rest_.substr(space + 1)).heap_change();
}

std::optional<Seconds> LogCursor::date_time() { return take_date(rest_, DateDetail::kSecond); }

std::optional<std::string_view> LogCursor::parenthesized() {
  if (!rest_.starts_with('(')) return std::nullopt;
  int depth = 0;
  for (std::size_t at = 0; at < rest_.size(); ++at) {
    if (rest_[at] == '(') ++depth;
    if (rest_[at] != ')' || --depth > 0) continue;
    const std::string_view inside = rest_.substr(1, at - 1);
    rest_.remove_prefix(at + 1);
    return inside;
  }
  return std::nullopt;
}

}  // namespace jvmpulse
