#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "model/report.h"

namespace jvmpulse {

// The first sample of `metric` whose labels begin with `labels`.
inline std::optional<double> value_in(const Report& report, const Metric& metric, LabelValues labels = {}) {
  for (const Sample& sample : report.samples) {
    if (sample.metric == &metric &&
        std::equal(labels.begin(), labels.end(), report.labels_of(sample).begin()))
      return sample.value;
  }
  return std::nullopt;
}

inline std::vector<const Sample*> samples_in(const Report& report, const Metric& metric) {
  std::vector<const Sample*> found;
  for (const Sample& sample : report.samples) {
    if (sample.metric == &metric) found.push_back(&sample);
  }
  return found;
}

}  // namespace jvmpulse
