#pragma once

#include <cstdint>
#include <ostream>

#include "base/clock.h"
#include "engines/durations.h"

namespace jvmpulse {

// One line on a terminal that shows how far a long replay has come. A short one shows nothing.
class Progress {
 public:
  // `terminal` may be null. `total_bytes` is 0 if unknown.
  Progress(std::ostream* terminal, std::uint64_t total_bytes, MonotonicClock clock = steady_now);

  void advance(std::uint64_t bytes);
  // Call before anything else is written.
  void clear();

 private:
  std::ostream* terminal_;
  std::uint64_t total_bytes_;
  MonotonicClock now_;
  Nanos next_draw_;
  std::uint64_t done_bytes_ = 0;
  bool drawn_ = false;
};

}  // namespace jvmpulse
