#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

std::string_view trim(std::string_view text);

// These take the first piece off `text` and return it.
std::string_view next_field(std::string_view& text, char separator);
std::string_view next_word(std::string_view& text);
inline std::string_view next_line(std::string_view& text) { return next_field(text, '\n'); }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The trimmed rest of the first line whose first word is `key`.
std::optional<std::string_view> find_keyed_line(std::string_view text, std::string_view key);

// The number that is the whole of `text`.
template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Outside text made fit for a label, a terminal or a log line: a character cut off at the end is dropped, and
// other invalid UTF-8, control characters and marks such as U+202E become '?'.
std::string printable(std::string_view text);

}  // namespace jvmpulse
