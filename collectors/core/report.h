#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collectors/core/histogram.h"
#include "collectors/core/metric.h"

namespace jvmpulse {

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
