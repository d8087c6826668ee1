#include "collectors/gc/gc_pause_totals.h"

#include "base/text.h"
#include "collectors/gc/gc_pause_metrics.h"

namespace jvmpulse {
namespace {

constexpr std::array kPauseBounds = {0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                     0.1,    0.2,    0.5,   1.0,    2.5,   5.0,  10.0};

// These kinds are exported from 0 on, or `increase()` would miss the first full pause.
bool is_expected(PauseKind kind, const PauseStream& stream) {
  GcKind collector = stream.collector;
  if (!collector.is_known() || collector == GcKind::kZgc || collector == GcKind::kEpsilon) return false;
  if (collector == GcKind::kShenandoah) return kind == PauseKind::kFull || kind == PauseKind::kDegenerated;
  return kind == PauseKind::kYoung || kind == PauseKind::kFull ||
         (kind == PauseKind::kMixed && collector == GcKind::kG1 && stream.source != PauseSource::kCounters);
}

}  // namespace

std::string cause_label(const GcPause& pause) {
  constexpr std::size_t kMaxCauseBytes = 48;
  return pause.cause.empty() ? "none" : printable(std::string_view(pause.cause).substr(0, kMaxCauseBytes));
}

void GcPauseTotals::add(const StreamedPause& streamed) {
  const GcPause& pause = streamed.pause;
  std::optional<Histogram>& histogram = histograms_[static_cast<std::size_t>(pause.kind)];
  if (!histogram) histogram.emplace(kPauseBounds);
  histogram->observe_group(pause.duration.count(), streamed.count);
  if (streamed.count > 1) merged_ += streamed.count;

  std::pair cause(pause.kind, cause_label(pause));
  if (causes_.size() >= kMaxCauses && !causes_.contains(cause)) cause.second = "other";
  // The counters' past has no causes. Counted as unknown, it would leap with each restart of jvmpulse.
  if (streamed.is_logged || !streamed.from_backlog) causes_[cause] += streamed.count;

  if (pause.user_cpu) user_seconds_ = user_seconds_.value_or(0) + pause.user_cpu->count();
  if (pause.system_cpu) system_seconds_ = system_seconds_.value_or(0) + pause.system_cpu->count();
  if (pause.workers) workers_ = pause.workers;
  if (pause.evacuation_failed) ++evacuation_failures_;
}

void GcPauseTotals::describe(PauseFigures& figures) const {
  for (std::size_t index = 0; index < kPauseKindCount; ++index) {
    const auto& histogram = histograms_[index];
    if (!histogram) continue;
    figures.kinds.push_back({static_cast<PauseKind>(index), histogram->count, histogram->sum});
    figures.count += histogram->count;
    figures.seconds += histogram->sum;
  }
  if (user_seconds_) figures.cpu_seconds = *user_seconds_ + system_seconds_.value_or(0);
  figures.evacuation_failures = evacuation_failures_;
  figures.workers = workers_;
}

void GcPauseTotals::report(const PauseStream& stream, Report& report) const {
  for (std::size_t index = 0; index < kPauseKindCount; ++index) {
    const auto kind = static_cast<PauseKind>(index);
    if (histograms_[index]) {
      report.add(kGcPauseSeconds, *histograms_[index], {name_of(kind)});
    } else if (is_expected(kind, stream)) {
      report.add(kGcPauseSeconds, Histogram(kPauseBounds), {name_of(kind)});
    }
  }
  for (const auto& [cause, count] : causes_) {
    report.add(kGcPauseCauses, static_cast<double>(count), {name_of(cause.first), cause.second});
  }
  report.add(kGcPauseCpu, user_seconds_, {"user"});
  report.add(kGcPauseCpu, system_seconds_, {"system"});
  // The counters do not tell of a failure.
  if (stream.source != PauseSource::kCounters || evacuation_failures_ > 0) {
    report.add(kGcEvacuationFailures, static_cast<double>(evacuation_failures_));
  }
  report.add(kGcPausesMerged, static_cast<double>(merged_));
  report.add(kGcWorkers, workers_);
}

}  // namespace jvmpulse
