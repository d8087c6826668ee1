#include "collectors/gc/gc_forecast_collector.h"

#include <string>

#include "collectors/forecast_series.h"
#include "collectors/gc/gc_pause_totals.h"
#include "collectors/state_archive.h"

namespace jvmpulse {

Plugin gc_forecasts_plugin() {
  return {.name = "gc_forecasts",
          .summary = "Forecasts of the next pause, the allocation rate and the pause-time ratio.",
          .needs = {&Figures::pause_stream},
          .gives = {&Figures::gc_forecasts},
          .metrics = {&kGcPauseForecast, &kGcAllocationForecast, &kGcPauseTimeForecast},
          .make = make_collector<GcForecastCollector>,
          .replays = true};
}

State GcForecastCollector::collect(const Facts& /*facts*/, const Settings& settings, Figures& figures,
                                   Report& report) {
  if (!figures.pause_stream) return figures.pause_stream.problem();
  const PauseStream& stream = *figures.pause_stream;
  const ForecastTuning& tuning = settings.forecast;
  GcForecastFigures& forecasts = figures.gc_forecasts;
  forecasts.pauses.reserve(stream.pauses.size());
  for (const StreamedPause& streamed : stream.pauses) {
    // When the groups of the counters' past ended is unknown.
    if (streamed.count == 1 || !streamed.from_backlog) forecasts.pauses.push_back(observe(streamed, tuning));
  }
  if (!stream.caught_up || any_.samples() == 0) return State::warming_up();

  const auto forecast_pause = [&](std::string_view kind, const Forecaster& forecaster) {
    const ScoredForecast next{forecaster.forecast(tuning), forecaster.score()};
    if (forecaster.samples() == 0) return next;
    report_forecast(report, kGcPauseForecast, next.forecast, {kind});
    report_score(report, std::string("gc_pause_").append(kind), next.score);
    return next;
  };
  for (std::size_t kind = 0; kind < kPauseKindCount; ++kind) {
    forecasts.next_of_kind[kind] = forecast_pause(name_of(static_cast<PauseKind>(kind)), by_kind_[kind]);
  }
  forecasts.next_of_any = forecast_pause("any", any_);
  forecasts.allocation = allocation_.forecast(tuning);
  report_forecast(report, kGcAllocationForecast, forecasts.allocation);
  report_score(report, "gc_allocation_rate", allocation_.score());
  report_forecast(report, kGcPauseTimeForecast, pause_time_.forecast(tuning), {}, 1);
  report_score(report, "gc_pause_time_ratio", pause_time_.score());
  return State::ok();
}

void GcForecastCollector::keep(StateArchive& archive) {
  archive.version(1)(by_kind_, any_, pause_time_, allocation_, seen_);
}

ReportedPause GcForecastCollector::observe(const StreamedPause& streamed, const ForecastTuning& tuning) {
  const GcPause& pause = streamed.pause;
  Forecaster& of_kind = by_kind_[static_cast<std::size_t>(pause.kind)];
  ReportedPause reported{.kind = pause.kind,
                         .evacuation_failed = pause.evacuation_failed,
                         .follows_restart = pause.follows_restart,
                         .from_backlog = streamed.from_backlog,
                         .cause = pause.cause.empty() ? "" : cause_label(pause),
                         .duration = streamed.mean_duration(),
                         .count = streamed.count,
                         .end_uptime = pause.end_uptime,
                         .end_time = pause.end_time,
                         .heap_after = pause.heap ? std::optional(pause.heap->after) : std::nullopt,
                         .forecast = of_kind.forecast(tuning)};
  if (!seen_.is_new(streamed)) return reported;
  // A group's mean would make the bound too tight.
  if (streamed.count == 1) {
    of_kind.observe(pause.duration.count(), tuning);
    any_.observe(pause.duration.count(), tuning);
  }

  if (streamed.time_ratio && streamed.step.end) pause_time_.observe(*streamed.time_ratio, tuning);
  observe_allocation(pause, streamed.step, tuning);
  return reported;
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
