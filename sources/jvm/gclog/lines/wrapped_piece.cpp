#include "sources/jvm/gclog/lines/wrapped_piece.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kShortestDate = std::string_view("2026-01-01T00:00:00Z").size();
constexpr std::size_t kLongestDate = std::string_view("2026-01-01T00:00:00.123456789+01:00").size();

// Each of these is given a piece whose text is the whole line, and changes it if the wrapping is its own.

// `{"log":"TEXT\n","stream":"stdout","time":"DATE"}`. Docker writes it in just this way, so the text is found
// from the two ends, without reading it.
void take_off_docker(WrappedPiece& piece) {
  constexpr std::string_view kBeforeStream = R"(","stream":"std)";
  constexpr std::string_view kBeforeDate = R"(,"time":")";
  constexpr std::size_t kShortestTail = kBeforeStream.size() + 4 + kBeforeDate.size() + kShortestDate + 2;
  LogCursor cursor(piece.text);
  if (!cursor.skip(R"({"log":")") || cursor.rest().size() < kShortestTail || piece.text.back() != '}') return;
  const std::string_view line = cursor.rest();
  std::size_t end = line.size() - kShortestTail;
  while (std::memcmp(&line[end], kBeforeStream.data(), kBeforeStream.size()) != 0) {
    if (end-- == 0) return;
  }
  LogCursor tail(line.substr(end + kBeforeStream.size()));
  piece.is_json = true;
  piece.from_stderr = !tail.skip("out\"") && tail.skip("err\"");
  piece.date = tail.skip(kBeforeDate) ? tail.rest() : tail.after(kBeforeDate).rest();

  std::size_t backslashes = 0;
  while (backslashes + 1 < end && line[end - backslashes - 2] == '\\') ++backslashes;
  piece.ends_line = backslashes % 2 == 1 && line[end - 1] == 'n';
  piece.text = {line.data(), piece.ends_line ? end - 2 : end};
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
void take_off_date(WrappedPiece& piece) {
  const std::string_view line = piece.text;
  if (line[4] != '-' || line[10] != 'T' || line[13] != ':') return;
  const std::size_t limit = std::min(line.size(), kLongestDate + 1);
  std::size_t end = kShortestDate;
  while (end < limit && line[end] != ' ') ++end;
  if (end == limit || line[end - 1] == ':') return;
  piece.date = {line.data(), end};
  LogCursor cursor({line.data() + end + 1, line.size() - end - 1});
  piece.from_stderr = cursor.skip("stderr ");
  if (piece.from_stderr || cursor.skip("stdout ")) {
    piece.ends_line = cursor.skip("F") || !cursor.skip("P");
    cursor.skip(" ");
    piece.text = cursor.rest();
  } else {
    piece.text = after_syslog_sender(cursor.rest()).value_or(cursor.rest());
  }
}

// `Jan  1 00:00:00 HOST PROGRAM[PID]: TEXT`. Its date lacks the year and the zone, and so is of no use.
void take_off_syslog(WrappedPiece& piece) {
  const std::string_view line = piece.text;
  if (line[3] != ' ' || line[9] != ':' || line[12] != ':' || line[15] != ' ') return;
  piece.text = after_syslog_sender(line.substr(16)).value_or(line);
}

}  // namespace

WrappedPiece take_off_wrapping(std::string_view line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  LogCursor cursor(line);
  cursor.skip(kByteOrderMark);
  WrappedPiece piece{.text = cursor.rest()};
  if (piece.text.size() <= kShortestDate) return piece;
  if (cursor.at_digit()) {
    take_off_date(piece);
  } else if (piece.text.front() == '{') {
    take_off_docker(piece);
  } else {
    take_off_syslog(piece);
  }
  return piece;
}

}  // namespace jvmpulse
