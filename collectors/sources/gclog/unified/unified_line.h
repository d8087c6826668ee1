#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "collectors/sources/gclog/gc_pause.h"

namespace jvmpulse {

/// One line of a unified log: `[decoration]... GC(id) message`, where any part but the message may be
/// missing.
struct UnifiedLine {
  std::string_view decorations;  ///< With any foreign text that came before them on the line.
  std::optional<std::int64_t> id;
  std::string_view message;

  /// Sets the pause's end from the time decorations, whichever there are.
  void stamp(GcPause& pause) const;
};

class UnifiedLineSplitter {
 public:
  UnifiedLine split(std::string_view line);

 private:
  std::size_t id_offset_ = 0;  // Decorations are padded, so `GC(` is nearly always where it last was.
};

}  // namespace jvmpulse
