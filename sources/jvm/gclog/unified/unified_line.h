#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/lines/log_line.h"

namespace jvmpulse {

/// What all the lines of one -Xlog output have in common, and an application's lines rarely share.
struct DecorationShape {
  std::ptrdiff_t count = 0;
  bool opens_with_number = false;

  bool operator==(const DecorationShape&) const = default;
};

/// One line of a unified log: `[decoration]... GC(id) message`, where any part but the message may be
/// missing.
struct UnifiedLine {
  std::string_view decorations;  ///< With any text that the application left unfinished before them.
  std::optional<std::int64_t> id;
  std::string_view message;
  std::string_view wrapper_date;

  /// From the time decorations, whichever there are, and from the wrapper if they have no date.
  LogStamp stamp() const;

  DecorationShape shape() const;
  bool has_prefix() const;  ///< Other text comes before the decorations.
};

class UnifiedLineSplitter {
 public:
  UnifiedLine split(const LogLine& whole);

 private:
  std::size_t id_offset_ = 0;  // Decorations are padded, so `GC(` is nearly always where it last was.
};

}  // namespace jvmpulse
