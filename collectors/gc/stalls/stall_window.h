#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "engines/durations.h"
#include "model/gc_figures.h"

namespace jvmpulse {

// Turns the growth of the totals from tick to tick into figures of the last minute.
class StallWindow {
 public:
  // `longest` is of this tick's stalls. Empty until time has passed.
  std::optional<RecentStalls> add(const StallFigures& totals, Seconds longest, Nanos now, Nanos length);

 private:
  struct Tick {
    Nanos span{};
    double stalled = 0;
    double longest = 0;
    std::uint64_t count = 0;
    std::uint64_t degenerated = 0;
  };

  std::optional<StallFigures> previous_;
  Nanos previous_at_{};
  std::deque<Tick> ticks_;
  Nanos covered_{};
};

}  // namespace jvmpulse
