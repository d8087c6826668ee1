#pragma once

#include <array>
#include <deque>
#include <vector>

#include "engines/durations.h"
#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// On standard output, the application may print what looks like a pause, and another JVM may print its own.
// This passes only those that the JVM's counters leave room for: it has spent as long at safepoints, and has
// counted as many pauses of the kind.
class SafepointCheck {
 public:
  // Returns the pauses that pass, in order. One that does not is tried once more at the next call, since the
  // counters are read first. `is_behind`: the log has not been read to its end, so more old lines may come.
  std::vector<GcPause> filter(const std::vector<GcPause>& logged, const JvmStats& stats, bool is_behind,
                              Nanos now);

 private:
  // Young collections, full ones, and safepoints for every other kind of pause.
  using Counts = std::array<double, 3>;
  struct Totals {
    Nanos at{};
    double safepoint_seconds = 0;
    Counts counts{};
  };

  std::deque<Totals> totals_{{}};  // from a little before the oldest line that may still come
  Counts counted_{};               // at the last call
  Counts unclaimed_{};             // counted lately, and not yet passed
  std::vector<GcPause> held_;
};

}  // namespace jvmpulse
