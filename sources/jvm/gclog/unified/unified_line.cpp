#include "sources/jvm/gclog/unified/unified_line.h"

#include <algorithm>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kIdOpening = "GC(";

// The JVM's line goes on where the application has left one unfinished.
std::size_t start_of_decorations(std::string_view line) {
  const std::size_t space = line.starts_with('[') ? std::string_view::npos : line.find(" [");
  return space != std::string_view::npos && LogCursor(line.substr(space + 2)).at_digit() ? space + 1 : 0;
}

UnifiedLine split_without_id(const LogLine& whole) {
  const std::string_view line = whole.text;
  std::size_t end = start_of_decorations(line);
  while (end < line.size() && line[end] == '[') {
    const std::size_t close = line.find(']', end);
    if (close == std::string_view::npos) break;
    end = close + 1;
  }
  return {line.substr(0, end), std::nullopt, LogCursor(line.substr(end)).skip_spaces().rest(),
          whole.wrapper_date};
}

void stamp_from(LogCursor decoration, LogStamp& stamp) {
  constexpr Seconds kEarliestDate{1e9};
  constexpr Seconds kRounding{0.01};
  if (const auto date = decoration.date_time()) {
    stamp.time = date;
    return;
  }
  const auto value = decoration.seconds();
  if (!value) return;
  const std::string_view unit = decoration.rest().substr(0, decoration.rest().find_first_of(" ]"));
  if (unit != "s" && unit != "ms" && unit != "ns") return;
  const Seconds time = *value / (unit == "s" ? 1 : unit == "ms" ? 1e3 : 1e9);
  if (time > kEarliestDate) {
    stamp.time = time;
  } else if (!stamp.uptime || time < *stamp.uptime + kRounding) {
    stamp.uptime = time;  // `timenanos` looks the same, but counts from boot and so is larger.
  }
}

}  // namespace

LogStamp UnifiedLine::stamp() const {
  LogStamp stamp;
  for (LogCursor at = LogCursor(decorations).after("["); !at.rest().empty(); at = at.after("[")) {
    stamp_from(at, stamp);
  }
  if (!stamp.time) stamp.time = LogCursor(wrapper_date).date_time();
  return stamp;
}

DecorationShape UnifiedLine::shape() const {
  const std::string_view own = decorations.substr(start_of_decorations(decorations));
  LogCursor first(own);
  return {std::ranges::count(own, '['), first.skip("[") && first.at_digit()};
}

bool UnifiedLine::has_prefix() const {
  // No space comes between two decorations.
  const std::size_t gap = decorations.find("] ");
  return !decorations.empty() &&
         (!decorations.starts_with('[') || (gap != std::string_view::npos && gap + 2 < decorations.size()));
}

UnifiedLine UnifiedLineSplitter::split(const LogLine& whole) {
  const std::string_view line = whole.text;
  if (id_offset_ > line.size() || !LogCursor(line.substr(id_offset_)).skip(kIdOpening)) {
    const std::size_t found = line.find(kIdOpening);
    if (found == std::string_view::npos) return split_without_id(whole);
    id_offset_ = found;
  }
  LogCursor cursor(line.substr(id_offset_ + kIdOpening.size()));
  const auto id = cursor.count();
  if (!id || !cursor.skip(") ")) return split_without_id(whole);
  const std::string_view before = line.substr(0, id_offset_);
  if (!before.empty() && !before.ends_with("] ") && !cursor.rest().starts_with("Pause ")) {
    return split_without_id(whole);
  }
  return {before, id, cursor.rest(), whole.wrapper_date};
}

}  // namespace jvmpulse
