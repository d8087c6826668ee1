#include "collectors/core/report.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

Sample& append_sample(std::vector<Sample>& samples, const Metric& metric, LabelValues labels) {
  Sample& sample = samples.emplace_back();
  sample.metric = &metric;
  std::copy_n(labels.begin(), std::min(labels.size(), kMaxLabels), sample.labels.begin());
  return sample;
}

}  // namespace

void Report::add(const Metric& metric, std::optional<double> value, LabelValues labels) {
  if (value && std::isfinite(*value)) append_sample(samples, metric, labels).value = *value;
}

void Report::add(const Metric& metric, const Histogram& histogram, LabelValues labels) {
  append_sample(samples, metric, labels).histogram = std::make_shared<const Histogram>(histogram);
}

}  // namespace jvmpulse
