#pragma once

#include <optional>

#include "model/pause_stream.h"

namespace jvmpulse {

// After a restart of jvmpulse the backlog comes again. This keeps a collector that was restored from learning
// its pauses twice.
class SeenPauses {
 public:
  // One from the backlog that cannot be dated may have been seen.
  bool is_new(const StreamedPause& streamed) {
    const std::optional<Seconds> end = streamed.pause.end_uptime;
    if (is_restored_ && streamed.from_backlog && (!end || !last_end_ || *end <= *last_end_)) return false;
    has_any_ = true;
    if (end) last_end_ = end;
    return true;
  }

  template <typename Archive>
  void keep(Archive& archive) {
    archive(has_any_, last_end_);
    if (archive.is_restoring()) is_restored_ = has_any_;
  }

 private:
  bool has_any_ = false;
  bool is_restored_ = false;
  std::optional<Seconds> last_end_;
};

}  // namespace jvmpulse
