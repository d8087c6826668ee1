#include "exporter/views/metrics/metrics_page.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <limits>
#include <map>
#include <sstream>
#include <vector>

namespace jvmpulse {
namespace {

prometheus::MetricFamily empty_family(const Metric& metric) {
  constexpr std::array kTypes{prometheus::MetricType::Gauge, prometheus::MetricType::Counter,
                              prometheus::MetricType::Histogram, prometheus::MetricType::Summary};
  return {.name = std::string(metric.name),
          .help = std::string(metric.help),
          .type = kTypes.at(static_cast<std::size_t>(metric.type))};
}

prometheus::ClientMetric::Histogram cumulative_buckets(const Histogram& histogram) {
  prometheus::ClientMetric::Histogram result{.sample_count = histogram.count, .sample_sum = histogram.sum};
  std::uint64_t so_far = 0;
  for (std::size_t index = 0; index < histogram.counts.size(); ++index) {
    so_far += histogram.counts[index];
    const bool bounded = index < histogram.bounds.size();
    result.bucket.push_back(
        {so_far, bounded ? histogram.bounds[index] : std::numeric_limits<double>::infinity()});
  }
  return result;
}

prometheus::ClientMetric series_of(const Sample& sample, const std::string& target) {
  const Metric& metric = *sample.metric;
  prometheus::ClientMetric series;
  if (metric.scope == Scope::kTarget) series.label.push_back({"target", target});
  for (std::size_t index = 0; index < kMaxLabels && !metric.labels[index].empty(); ++index) {
    series.label.push_back({std::string(metric.labels[index]), sample.labels[index]});
  }
  series.gauge.value = series.counter.value = sample.value;
  if (sample.histogram) series.histogram = cumulative_buckets(*sample.histogram);
  series.summary.sample_count = series.histogram.sample_count;
  series.summary.sample_sum = series.histogram.sample_sum;
  return series;
}

struct SampleOfTarget {
  const Sample* sample;
  const std::string* target;
};

}  // namespace

std::string render_metrics_page(const Snapshot& snapshot) {
  // prometheus-cpp does not merge families, so the targets' samples are gathered by name here.
  std::map<std::string_view, std::vector<SampleOfTarget>> by_name;
  const auto gather = [&](const Report& report, const std::string& target) {
    for (const Sample& sample : report.samples) by_name[sample.metric->name].push_back({&sample, &target});
  };
  const std::string no_target;
  gather(snapshot.machine.report, no_target);
  for (const TargetSnapshot& target : snapshot.targets) gather(target.collected.report, target.identity.name);

  // One family at a time, since its series take several times the room of their text.
  std::ostringstream page;
  for (const auto& [name, samples] : by_name) {
    std::vector families{empty_family(*samples.front().sample->metric)};
    families.front().metric.reserve(samples.size());
    for (const auto& [sample, target] : samples)
      families.front().metric.push_back(series_of(*sample, *target));
    prometheus::TextSerializer().Serialize(page, families);
  }
  return std::move(page).str();
}

}  // namespace jvmpulse
