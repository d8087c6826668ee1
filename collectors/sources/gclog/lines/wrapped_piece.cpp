#include "collectors/sources/gclog/lines/wrapped_piece.h"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "collectors/sources/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kShortestDate = std::string_view("2026-01-01T00:00:00Z").size();
constexpr std::size_t kLongestDate = std::string_view("2026-01-01T00:00:00.123456789+01:00").size();

// `{"log":"TEXT\n","stream":"stdout","time":"DATE"}`. Docker writes it in just this way, so the text is found
// from the two ends, without reading it.
std::optional<WrappedPiece> docker_piece(std::string_view line) {
  constexpr std::string_view kBeforeStream = R"(","stream":"std)";
  constexpr std::string_view kBeforeDate = R"(,"time":")";
  constexpr std::size_t kShortestTail = kBeforeStream.size() + 4 + kBeforeDate.size() + kShortestDate + 2;
  LogCursor cursor(line);
  if (!cursor.skip(R"({"log":")") || cursor.rest().size() < kShortestTail || !line.ends_with("\"}"))
    return {};
  line = cursor.rest();
  std::size_t end = line.size() - kShortestTail;
  while (!LogCursor(line.substr(end)).skip(kBeforeStream)) {
    if (end-- == 0) return {};
  }
  WrappedPiece piece{.text = line.substr(0, end), .is_json = true};
  LogCursor tail(line.substr(end + kBeforeStream.size()));
  piece.from_stderr = !tail.skip("out\"") && tail.skip("err\"");
  piece.date = tail.skip(kBeforeDate) ? tail.rest() : tail.after(kBeforeDate).rest();

  std::size_t backslashes = 0;
  while (backslashes + 1 < end && piece.text[end - backslashes - 2] == '\\') ++backslashes;
  piece.ends_line = piece.text.ends_with('n') && backslashes % 2 == 1;
  if (piece.ends_line) piece.text.remove_suffix(2);
  return piece;
}

// `HOST PROGRAM[PID]: TEXT`
std::optional<std::string_view> after_syslog_sender(std::string_view line) {
  const std::size_t host_end = line.find(' ');
  if (host_end == 0 || host_end == std::string_view::npos) return {};
  const std::size_t end = std::min(line.find(' ', host_end + 1), line.size());
  if (!line.substr(0, end).ends_with("]:") || !LogCursor::is_digit(line[end - 3])) return {};
  return line.substr(std::min(end + 1, line.size()));
}

// `DATE stdout F TEXT`, `DATE HOST PROGRAM[PID]: TEXT` or `DATE TEXT`. JDK 8's own dates end in a colon.
std::optional<WrappedPiece> dated_piece(std::string_view line) {
  if (line[4] != '-' || line[10] != 'T' || line[13] != ':') return {};
  const std::size_t end = line.substr(0, kLongestDate + 1).find(' ', kShortestDate);
  if (end == std::string_view::npos || line[end - 1] == ':') return {};
  WrappedPiece piece{.text = line.substr(end + 1), .date = line.substr(0, end)};
  LogCursor cursor(piece.text);
  piece.from_stderr = cursor.skip("stderr ");
  if (piece.from_stderr || cursor.skip("stdout ")) {
    piece.ends_line = !cursor.skip("P");
    if (piece.ends_line) cursor.skip("F");
    cursor.skip(" ");
    piece.text = cursor.rest();
  } else {
    piece.text = after_syslog_sender(piece.text).value_or(piece.text);
  }
  return piece;
}

// `Jan  1 00:00:00 HOST PROGRAM[PID]: TEXT`. Its date lacks the year and the zone, and so is of no use.
std::optional<WrappedPiece> syslog_piece(std::string_view line) {
  if (line[3] != ' ' || line[9] != ':' || line[12] != ':' || line[15] != ' ') return {};
  const auto text = after_syslog_sender(line.substr(16));
  return text ? std::optional(WrappedPiece{.text = *text}) : std::nullopt;
}

}  // namespace

WrappedPiece take_off_wrapping(std::string_view line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (LogCursor(line).skip(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  const WrappedPiece bare{.text = line};
  if (line.size() <= kShortestDate || line.front() == '[') return bare;
  if (line.front() == '{') return docker_piece(line).value_or(bare);
  return (LogCursor::is_digit(line.front()) ? dated_piece(line) : syslog_piece(line)).value_or(bare);
}

}  // namespace jvmpulse
