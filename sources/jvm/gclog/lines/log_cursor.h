#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

/// Limits a logged count to what a double holds exactly, so that sums of counts cannot overflow.
inline std::int64_t bounded_count(double value) {
  return static_cast<std::int64_t>(std::clamp(value, 0.0, 0x1p53));
}

/// Reads the values of a HotSpot log line from left to right. A read that fails consumes nothing.
/// Numbers are unsigned, and both `.` and `,` are decimal marks: the JVM prints them in its locale.
class LogCursor {
 public:
  explicit LogCursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

  [[gnu::always_inline]] bool skip(std::string_view prefix) {
    // Unlike starts_with, memcmp of a literal always compiles to a few comparisons.
    if (rest_.size() < prefix.size() || std::memcmp(rest_.data(), prefix.data(), prefix.size()) != 0)
      return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  LogCursor& skip_spaces() {
    while (!rest_.empty() && rest_.front() == ' ') rest_.remove_prefix(1);
    return *this;
  }

  /// A cursor at the value after the first `label`; an empty one if there is no such label.
  LogCursor after(std::string_view label) const {
    const std::size_t at = rest_.find(label);
    return LogCursor(at == std::string_view::npos ? std::string_view() : rest_.substr(at + label.size()))
        .skip_spaces();
  }

  /// Digits alone.
  std::optional<std::int64_t> count() {
    constexpr std::size_t kMaxDigits = 15;
    std::int64_t value = 0;
    std::size_t length = 0;
    for (; length < rest_.size() && is_digit(rest_[length]); ++length) {
      if (length == kMaxDigits) return std::nullopt;
      value = value * 10 + (rest_[length] - '0');
    }
    if (length == 0) return std::nullopt;
    rest_.remove_prefix(length);
    return value;
  }

  std::optional<double> number();
  std::optional<Seconds> seconds();
  std::optional<Seconds> milliseconds();

  /// The duration that ends the text: `1.5ms`, or `1.5 ms` as JDK 8 has it. Consumes nothing.
  std::optional<Seconds> closing_duration() const;

  /// `512K`, `17.2M`, `0.0B`.
  std::optional<std::int64_t> bytes();

  /// `9M->2M(64M)`, `9M(64M)->2M(64M)`, `9M(14%)->2M(3%)` or `9M->2M`.
  std::optional<HeapChange> heap_change();

  /// The heap change around the first `->` ahead.
  std::optional<HeapChange> find_heap_change() const;

  /// `2024-08-17T02:31:54.360+0000`, also with `Z` or `+00:00`, as time since the Unix epoch.
  std::optional<Seconds> date_time();

  /// The text inside the parentheses that open here, which may nest.
  std::optional<std::string_view> parenthesized();

 private:
  std::optional<std::int64_t> capacity();

  std::string_view rest_;
};

}  // namespace jvmpulse
