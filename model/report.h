#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/metric.h"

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

// In the order of Metric::labels. Outside text goes through printable() first.
using LabelValues = std::initializer_list<std::string_view>;

struct Sample {
  const Metric* metric = nullptr;
  std::size_t labels_at = 0;  // in its report's text
  double value = 0;
  std::shared_ptr<const Histogram> histogram;  // in place of the value
};

// The series of one target, or of the machine, in one tick. They are for /metrics alone: whoever else needs a
// value takes it from Figures.
struct Report {
  // A value that is unknown or not finite adds nothing: its series is absent.
  void add(const Metric& metric, std::optional<double> value, LabelValues labels = {});
  void add(const Metric& metric, const Histogram& histogram, LabelValues labels = {});

  std::array<std::string_view, kMaxLabels> labels_of(const Sample& sample) const;

  std::vector<Sample> samples;
  // The samples' label values, each ended by a NUL. Most ticks are never scraped, so a sample must be cheap.
  std::string label_text;
};

}  // namespace jvmpulse
