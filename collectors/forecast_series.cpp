#include "collectors/forecast_series.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {

void report_forecast(Report& report, const Metric& metric, const Forecast& forecast, LabelValues labels,
                     double ceiling) {
  std::array<std::string_view, kMaxLabels> values;
  std::copy_n(labels.begin(), std::min(labels.size(), kMaxLabels), values.begin());
  const auto add = [&](std::string_view estimate, const std::optional<double>& value) {
    if (!value || !std::isfinite(*value)) return;
    values.at(labels.size()) = estimate;
    report.add(metric, std::min(*value, ceiling), {values[0], values[1], values[2], values[3]});
  };
  add("expected", forecast.expected);
  add("planning", forecast.planning);
  add("upper", forecast.upper);
}

void report_score(Report& report, std::string_view series, const ForecastScore& score) {
  report.add(kForecastScored, static_cast<double>(score.scored), {series});
  report.add(kForecastExceeded, static_cast<double>(score.exceeded), {series});
}

void HorizonForecasts::observe(double value, Nanos span, const ForecastTuning& tuning) {
  for (BlockForecaster& forecaster : forecasters_) forecaster.observe(value, span, tuning);
}

void HorizonForecasts::report(Report& report, const Metric& metric, std::string_view series,
                              const ForecastTuning& tuning, double ceiling) const {
  for (std::size_t index = 0; index < kHorizons.size(); ++index) {
    const Forecaster& blocks = forecasters_[index].blocks();
    const std::string_view horizon = kHorizons[index].label;
    report_forecast(report, metric, blocks.forecast(tuning), {horizon}, ceiling);
    report_score(report, std::string(series).append("_").append(horizon), blocks.score());
  }
}

}  // namespace jvmpulse
