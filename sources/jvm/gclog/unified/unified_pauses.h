#pragma once

#include <cstdint>
#include <optional>

#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

/// Pairs the start and end lines of a unified log's pauses. It holds the newest pause back, because two kinds
/// of line can still change it: its CPU times, and the end of a pause that it was printed inside. Serial and
/// CMS do that when a young collection turns into a full one; the world stopped once, so the two become one.
class UnifiedPauses {
 public:
  void start(std::int64_t id, PauseKind kind, GcLogBatch& out);
  void end(std::int64_t id, GcPause&& pause, GcLogBatch& out);
  void add_cpu(std::int64_t id, std::optional<Seconds> user, std::optional<Seconds> system, GcLogBatch& out);

  /// An end line that could not be read.
  void lose(GcLogBatch& out);

  void release(GcLogBatch& out);

  /// Releases the held pause, unless the one around it is still open.
  void settle(GcLogBatch& out);

  /// Releases the held pause, and counts one that has started as unreadable.
  void finish(GcLogBatch& out);
  bool holds_one() const { return held_.has_value(); }

 private:
  struct Mark {
    std::int64_t id;
    PauseKind kind;
  };

  static bool can_enclose(const Mark& outer, const Mark& inner, const GcLogBatch& out);

  std::optional<Mark> open_;
  std::optional<Mark> outer_;
  std::optional<Mark> last_;  // The newest pause that ended, held or not.
  Seconds last_duration_{};
  std::optional<GcPause> held_;
};

}  // namespace jvmpulse
