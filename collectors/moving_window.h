#pragma once

#include <optional>
#include <vector>

#include "engines/durations.h"

namespace jvmpulse {

// The values that a quantity had over the newest stretch of time.
class MovingWindow {
 public:
  // It was `value` for `span`. An older value stays while half of its span is within `length`, so jitter does
  // not change how many ticks a window holds, at any pace. The newest always stays.
  void add(double value, Nanos span, Nanos length);

  // Weighted by time. Empty before the first value.
  std::optional<double> mean() const;
  std::optional<double> max() const;

 private:
  struct Entry {
    double value;
    Nanos span;
  };

  std::vector<Entry> entries_;
  Nanos covered_{};
};

}  // namespace jvmpulse
