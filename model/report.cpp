#include "model/report.h"

#include <cmath>

namespace jvmpulse {
namespace {

Sample& append_sample(Report& report, const Metric& metric, LabelValues labels) {
  std::string& text = report.label_text;
  Sample& sample = report.samples.emplace_back(Sample{.metric = &metric, .labels_at = text.size()});
  for (std::size_t index = 0; index < kMaxLabels && !metric.labels[index].empty(); ++index) {
    if (index < labels.size()) text += std::data(labels)[index];
    text += '\0';
  }
  return sample;
}

}  // namespace

void Report::add(const Metric& metric, std::optional<double> value, LabelValues labels) {
  if (value && std::isfinite(*value)) append_sample(*this, metric, labels).value = *value;
}

void Report::add(const Metric& metric, const Histogram& histogram, LabelValues labels) {
  append_sample(*this, metric, labels).histogram = std::make_shared<const Histogram>(histogram);
}

std::array<std::string_view, kMaxLabels> Report::labels_of(const Sample& sample) const {
  std::array<std::string_view, kMaxLabels> values;
  const char* next = label_text.c_str() + sample.labels_at;
  for (std::size_t index = 0; index < kMaxLabels && !sample.metric->labels[index].empty(); ++index) {
    values[index] = next;
    next += values[index].size() + 1;
  }
  return values;
}

}  // namespace jvmpulse
