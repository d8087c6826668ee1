#include "exporter/replay/summary/log_digest.h"

#include <algorithm>

#include "collectors/gc/gc_pause_totals.h"

namespace jvmpulse {
namespace {

void add_if_known(std::optional<double>& total, std::optional<double> more) {
  if (more) total = total.value_or(0) + *more;
}

void add_if_known(std::optional<double>& total, std::optional<Seconds> more) {
  if (more) add_if_known(total, more->count());
}

}  // namespace

PlacedEvents LogDigest::add(const GcLogBatch& batch, const Figures& figures) {
  PlacedEvents events = place_events(batch, figures, cuts_.edges, axis);
  has_edges_ |= !cuts_.edges.empty();
  for (const auto& [pause, at] : events.pauses) add_pause(*pause, at);
  for (const GcStall& stall : batch.stalls) stalls.add(stall.duration);
  cycles += batch.cycles.size();
  for (const GcCycle& cycle : batch.cycles) add_if_known(cycle_seconds, cycle.duration);
  if (!first_out_of_memory && !events.out_of_memory.empty())
    first_out_of_memory = figures.gc_symptoms.new_errors.front().error;
  heap_rise.add(events, batch);
  for (const HeapReading& reading : events.heap) {
    last_after = static_cast<double>(reading.change->after);
    peak_after = std::max(peak_after, last_after);
    peak_before = std::max(peak_before.value_or(0), static_cast<double>(reading.change->before));
  }
  cuts_ = {};
  return events;
}

void LogDigest::add_pause(const StreamedPause& streamed, double at) {
  const GcPause& pause = streamed.pause;
  pauses.add(pause.duration);
  kinds[pause.kind].add(pause.duration);
  if (pause.evacuation_failed) ++evacuation_failures;
  add_if_known(allocated, std::optional<double>(streamed.step.allocated_bytes));
  add_if_known(promoted, std::optional<double>(pause.promoted_bytes));
  for (std::size_t phase = 0; pause.g1 && phase < kPausePhases.size(); ++phase)
    add_if_known(phase_seconds[phase], (*pause.g1).*kPausePhases[phase].time);

  CauseTotal& cause = causes_[{pause.kind, counted_cause(pause)}];
  ++cause.count;
  cause.seconds += pause.duration.count();
  cause.longest = std::max(cause.longest, pause.duration.count());

  Seconds whole = pause.duration;
  for (const WindowCuts::Pause& cut : cuts_.pauses) {
    if (cut.run != pause.run || cut.end != (pause.end_uptime ? pause.end_uptime : pause.end_time) ||
        cut.inside != pause.duration)
      continue;
    whole = cut.whole;
    if (!longest_cut || longest_cut->whole < whole) longest_cut = cut;
  }
  const auto place = std::find_if(worst.begin(), worst.end(), [&](const WorstPause& kept) {
    return kept.pause.duration < pause.duration;
  });
  if (place != worst.end() || worst.size() < kWorstKept) worst.insert(place, {pause, at, whole});
  if (worst.size() > kWorstKept) worst.pop_back();
}

std::string LogDigest::counted_cause(const GcPause& pause) const {
  const std::string cause = pause.cause.empty() ? "" : cause_label(pause);
  return causes_.size() < kMaxCauses || causes_.contains({pause.kind, cause}) ? cause : "other";
}

std::vector<CauseTotal> LogDigest::causes() const {
  std::vector<CauseTotal> totals;
  totals.reserve(causes_.size());
  for (const auto& [key, total] : causes_)
    totals.push_back({key.first, key.second, total.count, total.seconds, total.longest});
  std::stable_sort(totals.begin(), totals.end(),
                   [](const CauseTotal& a, const CauseTotal& b) { return a.seconds > b.seconds; });
  return totals;
}

std::optional<double> LogDigest::throughput() const {
  const auto paused = per_second(pauses.total());
  return paused && pauses.count() > 0 ? std::optional(std::max(0.0, 1 - *paused)) : std::nullopt;
}

std::optional<double> LogDigest::per_second(std::optional<double> total) const {
  constexpr double kStampResolution = 0.001;
  const auto elapsed = axis.elapsed();
  if (!total || !elapsed) return std::nullopt;
  // A lone pause says nothing of the time around it, but a window may well lie inside one.
  if (!has_edges_ && *elapsed < pauses.total() + kStampResolution) return std::nullopt;
  return *total / *elapsed;
}

}  // namespace jvmpulse
