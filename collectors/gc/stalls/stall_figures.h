#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "collectors/sources/gclog/gc_events.h"

namespace jvmpulse {

struct StallsOfKind {
  StallKind kind = StallKind::kAllocation;
  std::uint64_t count = 0;
  double seconds = 0;  // summed over the threads
  double longest_seconds = 0;
};

// Of the last minute, or since the log's backlog was read.
struct RecentStalls {
  std::optional<double> stalled_ratio;  // the share of time in which at least one thread was stalled
  std::optional<double> longest_seconds;
  std::uint64_t count = 0;
  std::uint64_t degenerated_cycles = 0;
  double window_seconds = 0;
};

// How ZGC and Shenandoah hold up the application outside their pauses. Totals are since the log began.
struct StallFigures {
  std::vector<StallsOfKind> kinds;  // those that this log would show; empty if it hides them all
  std::uint64_t count = 0;
  double seconds = 0;  // summed over the threads
  double longest_seconds = 0;
  double stalled_seconds = 0;           // in which at least one thread was stalled
  std::optional<double> stalled_ratio;  // that, of all the time that the log covers

  // Shenandoah fell behind, and finished the cycle with the world stopped.
  std::uint64_t degenerated_cycles = 0;
  double degenerated_seconds = 0;

  std::optional<RecentStalls> recent;  // not in replay
};

}  // namespace jvmpulse
