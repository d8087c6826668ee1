#pragma once

#include <array>
#include <optional>

#include "collectors/gc/seen_pauses.h"
#include "collectors/plugin.h"
#include "predictors/forecaster.h"

namespace jvmpulse {

inline constexpr Metric kGcPauseForecast{
    .name = "jvmpulse_gc_pause_forecast_seconds",
    .help = "Forecast of the next pause, if it is of this kind; kind any is for the next pause of all.",
    .labels = {"kind", "estimate"},
    .lean = true,
    .lean_leaves_out = {"estimate", "planning"}};
inline constexpr Metric kGcAllocationForecast{
    .name = "jvmpulse_gc_allocation_forecast_bytes_per_second",
    .help = "Forecast of the allocation rate from the newest collection to the next.",
    .labels = {"estimate"}};
inline constexpr Metric kGcPauseTimeForecast{
    .name = "jvmpulse_gc_pause_time_forecast_ratio",
    .help = "Forecast of the long pause-time ratio as of the next pause.",
    .labels = {"estimate"}};

// Forecasts of pauses, allocation and the pause-time ratio, with their scores.
class GcForecastCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override;
  void keep(StateArchive& archive) override;

 private:
  ReportedPause observe(const StreamedPause& streamed, const ForecastTuning& tuning);
  void observe_allocation(const GcPause& pause, const GcStep& step, const ForecastTuning& tuning);

  std::array<Forecaster, kPauseKindCount> by_kind_;
  Forecaster any_;
  Forecaster pause_time_;
  Forecaster allocation_;
  std::optional<double> allocating_since_;
  double allocated_since_ = 0;
  SeenPauses seen_;
};

Plugin gc_forecasts_plugin();

}  // namespace jvmpulse
