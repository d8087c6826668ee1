#pragma once

#include "collectors/forecast_series.h"
#include "collectors/moving_window.h"
#include "model/cpu_figures.h"
#include "sources/linux/cgroup/cpu_limits.h"

namespace jvmpulse {

inline constexpr Metric kCgroupPeriods{
    .name = "jvmpulse_cgroup_cpu_periods_total",
    .type = MetricType::kCounter,
    .help = "Quota periods in which the cgroup with the tightest quota had work to run.",
    .lean = true};
inline constexpr Metric kCgroupThrottledPeriods{.name = "jvmpulse_cgroup_cpu_throttled_periods_total",
                                                .type = MetricType::kCounter,
                                                .help = "Periods in which that cgroup used up its quota.",
                                                .lean = true};
inline constexpr Metric kCgroupThrottledSeconds{
    .name = "jvmpulse_cgroup_cpu_throttled_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time that the cgroup was held back by its quota, summed over the CPUs."};
inline constexpr Metric kCgroupThrottledShare{
    .name = "jvmpulse_cgroup_cpu_throttled_ratio",
    .help = "Share of the periods of the last 15 s that were throttled; 0 if there were none."};
inline constexpr Metric kCgroupThrottledForecast{
    .name = "jvmpulse_cgroup_cpu_throttled_forecast_ratio",
    .help = "Forecast of the mean throttled share over the next horizon.",
    .labels = {"horizon", "estimate"}};
inline constexpr Metric kCgroupPressure{
    .name = "jvmpulse_cgroup_cpu_pressure_seconds_total",
    .type = MetricType::kCounter,
    .help =
        "Time in which some of the cgroup's runnable tasks, or all (full), waited for a CPU. cgroup v2 only.",
    .labels = {"kind"}};

// A cgroup's throttling and pressure. The counters carry on when they come to be another cgroup's, as when
// the process is moved or a parent's quota becomes the tighter.
class ThrottlingTracker {
 public:
  std::optional<ThrottlingFigures> collect(const CgroupCpu& cgroup, Nanos at, const Settings& settings,
                                           Report& report);

 private:
  void advance(const CgroupCpu& cgroup, Nanos span, const Settings& settings);

  std::optional<CgroupCpu> previous_;
  Nanos previous_at_{};
  Throttling throttling_;
  Pressure pressure_;
  MovingWindow period_rate_;
  MovingWindow throttled_period_rate_;
  HorizonForecasts forecasts_;
};

}  // namespace jvmpulse
