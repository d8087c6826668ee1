#include "sources/jvm/gclog/lines/application_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

// Shorter lines are cheap to parse, and the JVM's `22 messages dropped due to async logging` is among them.
constexpr std::size_t kShortestSievedLine = 48;

using SixteenBytes [[gnu::vector_size(16)]] = std::uint8_t;

SixteenBytes sixteen_bytes_at(const char* text) {
  SixteenBytes bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

// Looks in one pass for `GC`, the `Mem` of an error's name, JDK 8's `: [` and the `][` of -Xlog.
bool has_jvm_mark(std::string_view line) {
  const std::size_t last = line.size() - sizeof(SixteenBytes) - 2;
  decltype(SixteenBytes{} == 0) found{};
  for (std::size_t at = 0; at < last + sizeof(SixteenBytes); at += sizeof(SixteenBytes)) {
    const char* text = line.data() + std::min(at, last);
    const SixteenBytes first = sixteen_bytes_at(text);
    const SixteenBytes second = sixteen_bytes_at(text + 1);
    const SixteenBytes third = sixteen_bytes_at(text + 2);
    found |= ((first == 'G') & (second == 'C')) | ((first == 'M') & (second == 'e') & (third == 'm')) |
             ((third == '[') & ((first == ':') | (second == ']')));
  }
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &found, sizeof found);
  return (halves[0] | halves[1]) != 0;
}

bool opens_with_level(LogCursor line) {
  return line.skip("INFO") || line.skip("DEBUG") || line.skip("WARN") || line.skip("ERROR") ||
         line.skip("TRACE");
}

// A date or time, a JSON object, a frame of a stack trace or a log level. -Xlog's dates have a `T`.
bool opens_like_application(std::string_view line) {
  LogCursor cursor(line);
  if (cursor.at_digit() || cursor.skip("{") || cursor.skip("\tat ") || cursor.skip("\\tat ")) return true;
  if (cursor.skip("[") && line[5] == '-' && line[11] == ' ') return true;
  return opens_with_level(cursor.skip_spaces());
}

}  // namespace

bool is_application_text(std::string_view line) {
  return line.size() >= kShortestSievedLine && opens_like_application(line) && !has_jvm_mark(line);
}

}  // namespace jvmpulse
