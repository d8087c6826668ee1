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

  void observe(double value) { observe_group(value, 1); }

  // `size` values of which only the total is known.
  void observe_group(double total, std::uint64_t size) {
    const auto bound = std::lower_bound(bounds.begin(), bounds.end(), total / static_cast<double>(size));
    counts[static_cast<std::size_t>(bound - bounds.begin())] += size;
    count += size;
    sum += total;
  }

  std::span<const double> bounds;
  std::vector<std::uint64_t> counts;  // of each bucket alone; the last is above every bound
  std::uint64_t count = 0;
  double sum = 0;
};

}  // namespace jvmpulse
