#include "collectors/findings/pause_burden.h"

#include <algorithm>
#include <utility>

#include "collectors/cpu/throttling.h"
#include "collectors/findings/readings.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/jvm/jvm_stats_collector.h"

namespace jvmpulse {
namespace {

// Below this, the log's CPU times are too coarse, and waking the workers is much of a pause.
constexpr double kShortestTellingPause = 0.01;

}  // namespace

std::optional<PauseBurden> PauseMeter::read(const Report& report, Nanos now, Nanos window) {
  const auto totals = totals_of(report, now);
  const auto before = std::exchange(previous_, totals);
  if (!totals) {
    *this = {};
    return std::nullopt;
  }
  if (before && before->from_log == totals->from_log && now > before->at) {
    const Nanos span = now - before->at;
    const PauseBurden seconds = seconds_between(*before, *totals, report);
    paused_.add(seconds.paused / to_seconds(span), span, window);
    throttled_.add(seconds.throttled / to_seconds(span), span, window);
    with_team_.add(seconds.with_team / to_seconds(span), span, window);
    team_running_.add(seconds.team_running / to_seconds(span), span, window);
  }
  const auto paused = paused_.mean();
  if (!paused) return std::nullopt;
  // A pause counts when it ends, and may have begun before the window.
  return PauseBurden{.paused = std::min(1.0, *paused),
                     .throttled = throttled_.mean().value_or(0) / std::max(1.0, *paused),
                     .with_team = with_team_.mean().value_or(0),
                     .team_running = team_running_.mean().value_or(0)};
}

std::optional<PauseMeter::Totals> PauseMeter::totals_of(const Report& report, Nanos now) {
  Totals totals{.at = now,
                .cpu_seconds = sum_of(report, kGcPauseCpu),
                .throttled_seconds = report.value(kCgroupThrottledSeconds)};
  for (const Sample* sample : report.samples_of(kGcPauseSeconds)) {
    totals.from_log = true;
    totals.pauses += static_cast<double>(sample->histogram->count);
    totals.seconds += sample->histogram->sum;
  }
  if (totals.from_log) return totals;
  const auto counted_seconds = sum_of(report, kGcCollectionSeconds);
  if (!counted_seconds) return std::nullopt;
  totals.seconds = *counted_seconds;
  return totals;
}

PauseBurden PauseMeter::seconds_between(const Totals& before, const Totals& after, const Report& report) {
  PauseBurden seconds{.paused = std::max(0.0, after.seconds - before.seconds)};
  const double pauses = after.pauses - before.pauses;
  if (pauses <= 0 || seconds.paused / pauses < kShortestTellingPause) return seconds;

  if (before.cpu_seconds && after.cpu_seconds && before.throttled_seconds && after.throttled_seconds) {
    const double unexplained =
        seconds.paused - (*after.cpu_seconds - *before.cpu_seconds) / parallel_gc_workers(report);
    seconds.throttled =
        std::max(0.0, std::min(unexplained, *after.throttled_seconds - *before.throttled_seconds));
  }
  if (const auto running = report.value(kCopyScanRunning); running && report.value(kCopyScanWorkers) >= 2) {
    seconds.with_team = seconds.paused;
    seconds.team_running = seconds.paused * *running;
  }
  return seconds;
}

}  // namespace jvmpulse
