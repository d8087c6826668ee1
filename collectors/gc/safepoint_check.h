#pragma once

#include <deque>
#include <vector>

#include "engines/durations.h"
#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// On standard output, the application may print what looks like a pause. This passes only those that the
// JVM's counters leave room for: it has spent as long at safepoints, and has counted a full collection if the
// line says so.
class SafepointCheck {
 public:
  // Returns the pauses that pass, in order. One that does not is tried once more at the next call, since the
  // counters are read first. `is_behind`: the log has not been read to its end, so more old lines may come.
  std::vector<GcPause> filter(const std::vector<GcPause>& logged, const JvmStats& stats, bool is_behind,
                              Nanos now);

 private:
  struct Totals {
    Nanos at{};
    double safepoint_seconds = 0;
    double full_collections = 0;
  };

  std::deque<Totals> totals_{{}};  // from a little before the oldest line that may still come
  std::vector<GcPause> held_;
};

}  // namespace jvmpulse
