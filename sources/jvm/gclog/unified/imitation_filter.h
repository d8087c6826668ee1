#pragma once

#include <cstdint>
#include <optional>

#include "sources/jvm/gclog/unified/unified_line.h"

namespace jvmpulse {

/// Separates an application's line that is shaped like a pause from the JVM's own, where both write to one
/// stream. The JVM's lines keep their decorations, their ids follow on, and their pauses fit its clock.
class ImitationFilter {
 public:
  /// A line that names the collector, as a JVM's first does. The next pause may be decorated like it.
  void note_header(const UnifiedLine& line);

  /// `line` is a pause's, which the filter then goes by unless it is an imitation.
  bool is_imitation(const UnifiedLine& line, std::int64_t id);

 private:
  struct Style {
    static Style of(const UnifiedLine& line);
    bool operator==(const Style&) const = default;

    DecorationShape shape;
    bool has_prefix = false;
  };

  bool follows_on(std::int64_t id, const LogStamp& stamp) const;
  bool fits_clock(Seconds duration, const LogStamp& stamp, Seconds slack) const;

  std::optional<Style> style_;
  std::optional<Style> announced_;
  std::optional<std::int64_t> highest_id_;
  LogStamp last_end_;
  LogStamp earlier_end_;  // A pause may enclose the last one, but not the one before that.
};

}  // namespace jvmpulse
