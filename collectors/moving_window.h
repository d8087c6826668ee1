#pragma once

#include <optional>
#include <vector>

#include "engines/durations.h"

namespace jvmpulse {

// The values that a quantity had over the newest stretch of time.
class MovingWindow {
 public:
  // It was `value` for `span`. Older values are dropped until the rest fit in `length`.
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
