#pragma once

#include <optional>

#include "collectors/core/moving_window.h"
#include "collectors/core/report.h"

namespace jvmpulse {

// What pauses have cost over the gauge window. All are shares of wall time.
struct PauseBurden {
  double paused = 0;
  double throttled = 0;     // in pauses, beyond what their work needed, while the quota held the JVM back
  double with_team = 0;     // in long pauses with several workers whose running share is known
  double team_running = 0;  // the same, weighted by that share
};

// Follows the counters of successive reports: the GC log's, or without a log those of hsperfdata.
class PauseMeter {
 public:
  // Empty while no pause counter is known.
  std::optional<PauseBurden> read(const Report& report, Nanos now, Nanos window);

 private:
  struct Totals {
    Nanos at{};
    bool from_log = false;
    double pauses = 0;
    double seconds = 0;
    std::optional<double> cpu_seconds;
    std::optional<double> throttled_seconds;
  };

  static std::optional<Totals> totals_of(const Report& report, Nanos now);
  static PauseBurden seconds_between(const Totals& before, const Totals& after, const Report& report);

  std::optional<Totals> previous_;
  MovingWindow paused_;
  MovingWindow throttled_;
  MovingWindow with_team_;
  MovingWindow team_running_;
};

}  // namespace jvmpulse
