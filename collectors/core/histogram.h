#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace jvmpulse {

struct Histogram {
  // The bounds ascend and outlive the histogram. Pick ones that print cleanly at 16 digits: 0.07 does not.
  explicit Histogram(std::span<const double> upper_bounds)
      : bounds(upper_bounds), counts(bounds.size() + 1) {}

  void observe(double value) {
    ++counts[static_cast<std::size_t>(std::lower_bound(bounds.begin(), bounds.end(), value) -
                                      bounds.begin())];
    ++count;
    sum += value;
  }

  std::span<const double> bounds;
  std::vector<std::uint64_t> counts;  // of each bucket alone; the last is above every bound
  std::uint64_t count = 0;
  double sum = 0;
};

}  // namespace jvmpulse
