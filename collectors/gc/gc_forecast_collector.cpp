#include "collectors/gc/gc_forecast_collector.h"

#include <string>

#include "collectors/core/forecasts.h"
#include "collectors/gc/gc_pause_totals.h"

namespace jvmpulse {

Plugin gc_forecasts_plugin() {
  return {.name = "gc_forecasts",
          .summary = "Forecasts of the next pause, the allocation rate and the pause-time ratio.",
          .sources = {Source::kGcLog},
          .metrics = {&kGcPauseForecast, &kGcAllocationForecast, &kGcPauseTimeForecast},
          .make = make_collector<GcForecastCollector>};
}

State GcForecastCollector::collect(const Facts& facts, const Settings& settings, Report& report) {
  if (!facts.gc_log) return facts.gc_log.problem();
  const ForecastTuning& tuning = settings.forecast;
  for (const GcPause& pause : facts.gc_log->pauses) observe(pause, tuning, report);
  in_backlog_ = !facts.gc_log->caught_up;
  if (in_backlog_ || any_.samples() == 0) return State::warming_up();

  const auto report_pauses = [&](std::string_view kind, const Forecaster& forecaster) {
    if (forecaster.samples() == 0) return;
    report_forecast(report, kGcPauseForecast, forecaster.forecast(tuning), {kind});
    report_score(report, std::string("gc_pause_").append(kind), forecaster.score());
  };
  for (std::size_t kind = 0; kind < kPauseKindCount; ++kind) {
    report_pauses(name_of(static_cast<PauseKind>(kind)), by_kind_[kind]);
  }
  report_pauses("any", any_);
  report_forecast(report, kGcAllocationForecast, allocation_.forecast(tuning));
  report_score(report, "gc_allocation_rate", allocation_.score());
  report_forecast(report, kGcPauseTimeForecast, pause_time_.forecast(tuning), {}, 1);
  report_score(report, "gc_pause_time_ratio", pause_time_.score());
  return State::ok();
}

void GcForecastCollector::observe(const GcPause& pause, const ForecastTuning& tuning, Report& report) {
  Forecaster& of_kind = by_kind_[static_cast<std::size_t>(pause.kind)];
  report.pauses.push_back({.kind = pause.kind,
                           .evacuation_failed = pause.evacuation_failed,
                           .follows_restart = pause.follows_restart,
                           .from_backlog = in_backlog_,
                           .cause = pause.cause.empty() ? "" : cause_label(pause),
                           .duration = pause.duration,
                           .end_uptime = pause.end_uptime,
                           .end_time = pause.end_time,
                           .heap_after = pause.heap ? std::optional(pause.heap->after) : std::nullopt,
                           .forecast = of_kind.forecast(tuning)});
  of_kind.observe(pause.duration.count(), tuning);
  any_.observe(pause.duration.count(), tuning);

  const GcStep step = timeline_.step(pause);
  if (const auto ratio = timeline_.ratios().long_ratio(); ratio && step.end)
    pause_time_.observe(*ratio, tuning);
  observe_allocation(pause, step, tuning);
}

// A marking pause can follow a collection at once, too soon for heap sizes in whole megabytes to give a rate.
void GcForecastCollector::observe_allocation(const GcPause& pause, const GcStep& step,
                                             const ForecastTuning& tuning) {
  if (step.starts_anew) {
    allocating_since_ = step.jvm_start;
    allocated_since_ = 0;
  }
  allocated_since_ += static_cast<double>(step.allocated_bytes.value_or(0));
  if (!ends_collection(pause.kind) || !step.end || (!pause.heap && !step.allocated_bytes)) return;
  if (allocating_since_ && step.allocated_bytes) {
    // One collection straight after another left the application no time to allocate.
    constexpr double kShortestRun = 0.002;
    const double elapsed = *step.end - *allocating_since_;
    if (elapsed - pause.duration.count() < kShortestRun) return;
    allocation_.observe(allocated_since_ / elapsed, tuning);
  }
  allocating_since_ = step.end;
  allocated_since_ = 0;
}

}  // namespace jvmpulse
