#pragma once

#include <array>
#include <limits>

#include "model/report.h"
#include "model/settings.h"
#include "predictors/block_forecaster.h"

namespace jvmpulse {

inline constexpr Metric kForecastScored{
    .name = "jvmpulse_forecast_scored_total",
    .type = MetricType::kCounter,
    .help = "How often a series' upper estimate was tried against the value that followed.",
    .labels = {"series"}};
inline constexpr Metric kForecastExceeded{
    .name = "jvmpulse_forecast_exceeded_total",
    .type = MetricType::kCounter,
    .help = "How often the value that followed was above the series' upper estimate.",
    .labels = {"series"}};

inline constexpr double kNoCeiling = std::numeric_limits<double>::infinity();

// The known estimates, each capped at `ceiling`. `labels` are the metric's but for its last, `estimate`.
void report_forecast(Report& report, const Metric& metric, const Forecast& forecast, LabelValues labels = {},
                     double ceiling = kNoCeiling);
void report_score(Report& report, std::string_view series, const ForecastScore& score);

struct Horizon {
  std::string_view label;
  Nanos length;
};
inline constexpr std::array<Horizon, 3> kHorizons{
    {{"5s", std::chrono::seconds(5)}, {"1m", std::chrono::minutes(1)}, {"5m", std::chrono::minutes(5)}}};

// Forecasts of one rate for every horizon.
class HorizonForecasts {
 public:
  void observe(double value, Nanos span, const ForecastTuning& tuning);
  Forecast nearest(const ForecastTuning& tuning) const {
    return forecasters_.front().blocks().forecast(tuning);
  }

  // `metric` has the labels horizon and estimate; the scores go under "<series>_<horizon>".
  void report(Report& report, const Metric& metric, std::string_view series, const ForecastTuning& tuning,
              double ceiling = kNoCeiling) const;

  template <typename Archive>
  void keep(Archive& archive) {
    archive(forecasters_);
  }

 private:
  std::array<BlockForecaster, kHorizons.size()> forecasters_{BlockForecaster(kHorizons[0].length),
                                                             BlockForecaster(kHorizons[1].length),
                                                             BlockForecaster(kHorizons[2].length)};
};

}  // namespace jvmpulse
