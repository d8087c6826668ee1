#include "exporter/views/metrics/metrics_page.h"

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <map>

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

// prometheus-cpp does not merge families, so the targets' samples are gathered by name here.
class SnapshotCollectable : public prometheus::Collectable {
 public:
  SnapshotCollectable(const Snapshot& snapshot, const Report& at_scrape)
      : snapshot_(snapshot), at_scrape_(at_scrape) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::map<std::string_view, prometheus::MetricFamily> by_name;
    const auto gather = [&](const Report& report, const std::string& target) {
      for (const Sample& sample : report.samples) {
        const auto [family, is_new] = by_name.try_emplace(sample.metric->name);
        if (is_new) family->second = empty_family(*sample.metric);
        family->second.metric.push_back(series_of(sample, target));
      }
    };
    gather(at_scrape_, "");
    gather(snapshot_.machine.report, "");
    for (const TargetSnapshot& target : snapshot_.targets)
      gather(target.collected.report, target.identity.name);

    std::vector<prometheus::MetricFamily> families;
    families.reserve(by_name.size());
    for (auto& [name, family] : by_name) families.push_back(std::move(family));
    return families;
  }

 private:
  const Snapshot& snapshot_;
  const Report& at_scrape_;
};

}  // namespace

std::string render_metrics_page(const Snapshot& snapshot, const Report& at_scrape) {
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(SnapshotCollectable(snapshot, at_scrape).Collect());
}

}  // namespace jvmpulse
