#include "copy_scan_collectable.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "collectors/gc/copy_scan/copy_scan_series.h"

namespace jvmpulse {
namespace {

prometheus::MetricFamily& family_of(const Metric& metric, std::vector<prometheus::MetricFamily>& families) {
  const auto found = std::find_if(families.begin(), families.end(),
                                  [&](const auto& family) { return family.name == metric.name; });
  if (found != families.end()) return *found;
  prometheus::MetricFamily& family = families.emplace_back();
  family.name = metric.name;
  family.help = metric.help;
  family.type =
      metric.type == MetricType::kCounter ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
  return family;
}

prometheus::ClientMetric series_of(const Report& report, const Sample& sample, const std::string& target) {
  prometheus::ClientMetric series;
  series.label.push_back({"target", target});
  for (std::size_t i = 0; i < kMaxLabels && !sample.metric->labels[i].empty(); ++i) {
    series.label.push_back({std::string(sample.metric->labels[i]), std::string(report.labels_of(sample)[i])});
  }
  (sample.metric->type == MetricType::kCounter ? series.counter.value : series.gauge.value) = sample.value;
  return series;
}

}  // namespace

struct CopyScanCollectable::Targets {
  ForecastTuning tuning;
  std::mutex mutex;
  std::map<std::string, CopyScanSeries> by_name;
};

CopyScanCollectable::CopyScanCollectable(const ForecastTuning& tuning)
    : targets_(std::make_unique<Targets>()) {
  targets_->tuning = tuning;
}

CopyScanCollectable::~CopyScanCollectable() = default;

void CopyScanCollectable::observe(const std::string& target, const CopyScanEngine& engine) {
  const CopyScanSummary collection = summarize(engine.history());
  const std::scoped_lock lock(targets_->mutex);
  CopyScanSeries& series = targets_->by_name.try_emplace(target, "native").first->second;
  series.show(collection);
  series.learn(targets_->tuning);
}

std::vector<prometheus::MetricFamily> CopyScanCollectable::Collect() const {
  std::vector<prometheus::MetricFamily> families;
  const std::scoped_lock lock(targets_->mutex);
  for (const auto& [target, series] : targets_->by_name) {
    Report report;
    series.report(report, targets_->tuning);
    for (const Sample& sample : report.samples) {
      family_of(*sample.metric, families).metric.push_back(series_of(report, sample, target));
    }
  }
  return families;
}

}  // namespace jvmpulse
