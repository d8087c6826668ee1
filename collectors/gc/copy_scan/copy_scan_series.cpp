#include "collectors/gc/copy_scan/copy_scan_series.h"

#include <string>
#include <utility>

#include "collectors/forecast_series.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"

namespace jvmpulse {

void CopyScanSeries::show(const CopyScanSummary& collection) {
  newest_ = collection.empty() ? CopyScanSummary{} : collection;
  learned_ = false;
  has_figures_ = has_figures_ || !collection.empty();
}

void CopyScanSeries::learn(const ForecastTuning& tuning) {
  if (std::exchange(learned_, true)) return;
  if (newest_.ratio) ratio_.observe(*newest_.ratio, tuning);
  if (newest_.factor) factor_.observe(*newest_.factor, tuning);
}

void CopyScanSeries::report(Report& report, const ForecastTuning& tuning) const {
  report.add(kCopyScanRatio, newest_.ratio, {source_});
  report.add(kCopyScanRunning, newest_.running, {source_});
  report.add(kCopyScanWorkers, newest_.workers, {source_});
  report.add(kCopyScanFactor, newest_.factor, {source_});
  report.add(kCopyScanLowestFactor, newest_.lowest_factor, {source_});

  const auto add_forecast = [&](const Metric& metric, const Forecaster& forecaster, std::string_view series) {
    if (forecaster.samples() == 0) return;
    report_forecast(report, metric, forecaster.forecast(tuning), {source_}, /*ceiling=*/1.0);
    report_score(report, std::string(series).append(source_), forecaster.score());
  };
  add_forecast(kCopyScanRatioForecast, ratio_, "copy_scan_ratio_");
  add_forecast(kCopyScanFactorForecast, factor_, "copy_scan_scaling_factor_");
}

}  // namespace jvmpulse
