#include "collectors/cpu/throttling.h"

namespace jvmpulse {
namespace {

template <typename Count>
Count growth_of(Count before, Count after) {
  return std::max(Count{}, after - before);
}

double throttled_share(double throttled_periods, double periods) {
  return periods > 0 ? std::min(1.0, throttled_periods / periods) : 0;
}

}  // namespace

std::optional<ThrottlingFigures> ThrottlingTracker::collect(const CgroupCpu& cgroup, Nanos at,
                                                            const Settings& settings, Report& report) {
  if (!previous_) {
    throttling_ = cgroup.throttling.value_or(Throttling{});
    pressure_ = cgroup.pressure.value_or(Pressure{});
  } else if (at > previous_at_ && previous_->throttling_origin == cgroup.throttling_origin) {
    advance(cgroup, at - previous_at_, settings);
  }
  previous_ = cgroup;
  previous_at_ = at;

  if (cgroup.pressure) {
    report.add(kCgroupPressure, to_seconds(pressure_.some), {"some"});
    if (pressure_.full) report.add(kCgroupPressure, to_seconds(*pressure_.full), {"full"});
  }
  if (!cgroup.throttling) return std::nullopt;
  ThrottlingFigures figures{.total_periods = throttling_.throttled_periods,
                            .total_seconds = to_seconds(throttling_.throttled)};
  report.add(kCgroupPeriods, static_cast<double>(throttling_.periods));
  report.add(kCgroupThrottledPeriods, static_cast<double>(throttling_.throttled_periods));
  report.add(kCgroupThrottledSeconds, figures.total_seconds);
  if (const auto periods = period_rate_.mean()) {
    figures.ratio = throttled_share(throttled_period_rate_.mean().value_or(0), *periods);
    report.add(kCgroupThrottledShare, figures.ratio);
    forecasts_.report(report, kCgroupThrottledForecast, "throttled", settings.forecast, 1);
  }
  return figures;
}

void ThrottlingTracker::advance(const CgroupCpu& cgroup, Nanos span, const Settings& settings) {
  if (const auto& before = previous_->pressure, &after = cgroup.pressure; before && after) {
    pressure_.some += growth_of(before->some, after->some);
    if (before->full && after->full) {
      pressure_.full = pressure_.full.value_or(Nanos{}) + growth_of(*before->full, *after->full);
    }
  }
  if (const auto& before = previous_->throttling, &after = cgroup.throttling; before && after) {
    const std::int64_t periods = growth_of(before->periods, after->periods);
    const std::int64_t throttled = growth_of(before->throttled_periods, after->throttled_periods);
    throttling_.periods += periods;
    throttling_.throttled_periods += throttled;
    throttling_.throttled += growth_of(before->throttled, after->throttled);

    const double period_rate = static_cast<double>(periods) / to_seconds(span);
    const double throttled_rate = static_cast<double>(throttled) / to_seconds(span);
    period_rate_.add(period_rate, span, Settings::kGaugeWindow);
    throttled_period_rate_.add(throttled_rate, span, Settings::kGaugeWindow);
    forecasts_.observe(throttled_share(throttled_rate, period_rate), span, settings.forecast);
  }
}

}  // namespace jvmpulse
