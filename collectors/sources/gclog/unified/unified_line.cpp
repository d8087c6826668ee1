#include "collectors/sources/gclog/unified/unified_line.h"

#include "collectors/sources/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kIdOpening = "GC(";

// `kubectl logs --timestamps` and syslog put text of their own before the JVM's time stamp.
std::size_t start_of_decorations(std::string_view line) {
  const std::size_t space = line.starts_with('[') ? std::string_view::npos : line.find(" [");
  return space != std::string_view::npos && LogCursor(line.substr(space + 2)).at_digit() ? space + 1 : 0;
}

UnifiedLine split_without_id(std::string_view line) {
  std::size_t end = start_of_decorations(line);
  while (end < line.size() && line[end] == '[') {
    const std::size_t close = line.find(']', end);
    if (close == std::string_view::npos) break;
    end = close + 1;
  }
  return {line.substr(0, end), std::nullopt, LogCursor(line.substr(end)).skip_spaces().rest()};
}

void stamp_from(LogCursor decoration, GcPause& pause) {
  constexpr Seconds kEarliestDate{1e9};
  constexpr Seconds kRounding{0.01};
  if (const auto date = decoration.date_time()) {
    pause.end_time = date;
    return;
  }
  const auto value = decoration.seconds();
  if (!value) return;
  const std::string_view unit = decoration.rest().substr(0, decoration.rest().find_first_of(" ]"));
  if (unit != "s" && unit != "ms" && unit != "ns") return;
  const Seconds time = *value / (unit == "s" ? 1 : unit == "ms" ? 1e3 : 1e9);
  if (time > kEarliestDate) {
    pause.end_time = time;
  } else if (!pause.end_uptime || time < *pause.end_uptime + kRounding) {
    pause.end_uptime = time;  // `timenanos` looks the same, but counts from boot and so is larger.
  }
}

}  // namespace

void UnifiedLine::stamp(GcPause& pause) const {
  for (LogCursor at = LogCursor(decorations).after("["); !at.rest().empty(); at = at.after("[")) {
    stamp_from(at, pause);
  }
}

UnifiedLine UnifiedLineSplitter::split(std::string_view line) {
  if (id_offset_ > line.size() || !LogCursor(line.substr(id_offset_)).skip(kIdOpening)) {
    const std::size_t found = line.find(kIdOpening);
    if (found == std::string_view::npos) return split_without_id(line);
    id_offset_ = found;
  }
  LogCursor cursor(line.substr(id_offset_ + kIdOpening.size()));
  const auto id = cursor.count();
  if (!id || !cursor.skip(") ")) return split_without_id(line);
  return {line.substr(0, id_offset_), id, cursor.rest()};
}

}  // namespace jvmpulse
