#pragma once

#include <optional>
#include <string_view>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {

/// When something was logged, by whichever clocks the log has.
struct LogStamp {
  std::optional<Seconds> uptime;
  std::optional<Seconds> time;

  template <typename Event>
  static LogStamp end_of(const Event& event) {
    return {event.end_uptime, event.end_time};
  }

  template <typename Event>
  void mark_end_of(Event& event) const {
    event.end_uptime = uptime;
    event.end_time = time;
  }

  std::optional<Seconds> since(const LogStamp& earlier) const {
    if (uptime && earlier.uptime) return *uptime - *earlier.uptime;
    if (time && earlier.time) return *time - *earlier.time;
    return std::nullopt;
  }
};

/// One whole line as the JVM's process wrote it, without its line ending.
struct LogLine {
  std::string_view text;
  std::string_view wrapper_date;  ///< When a container runtime or the journal received it; may be empty.

  std::optional<Seconds> wrapper_time() const { return LogCursor(wrapper_date).date_time(); }
};

}  // namespace jvmpulse
