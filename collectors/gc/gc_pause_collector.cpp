#include "collectors/gc/gc_pause_collector.h"

#include <algorithm>

namespace jvmpulse {

Plugin gc_pauses_plugin() {
  return {.name = "gc_pauses",
          .summary = "Every pause and its effect on the heap, from the GC log or the JVM's counters.",
          .sources = {&Facts::gc_log},
          .needs = {&Figures::pause_stream},
          .gives = {&Figures::pauses, &Figures::gc_log},
          .metrics = {&kGcPauseSeconds,   &kGcPauseSource, &kGcPausesMerged, &kGcPausesOmitted,
                      &kGcPauseMax,       &kGcPauseCauses, &kGcPauseCpu,     &kGcEvacuationFailures,
                      &kGcPauseTimeRatio, &kGcWorkers,     &kGcAllocated,    &kGcPromoted,
                      &kGcCopied,         &kGcHeapAfter,   &kGcHeapLive,     &kGcHeapCapacity,
                      &kGcHeapLimit,      &kGcLogBehind,   &kGcLogLosses,    &kGcLogSkipped},
          .make = make_collector<GcPauseCollector>,
          .replays = true};
}

State GcPauseCollector::collect(const Facts& facts, const Settings& settings, Figures& figures,
                                Report& report) {
  if (!figures.pause_stream) return figures.pause_stream.problem();
  const PauseStream& stream = *figures.pause_stream;
  add_pauses(stream, facts.subject != nullptr);
  note_dated_backlog(stream, facts);
  note_losses(facts, stream);
  if (facts.gc_log) {
    figures.gc_log = {facts.gc_log->path, facts.gc_log->bytes_behind, losses_};
    report.add(kGcLogBehind, static_cast<double>(facts.gc_log->bytes_behind));
  }
  if (!stream.caught_up) return State::warming_up();

  if (stream.backlog_is_partial && !pauses_since_backlog_) leave_out_backlog(stream);
  note_longest(stream, facts, settings);
  if (facts.gc_log || losses_.missing_pauses > 0) report_losses(report);
  if (stream.blind) return *stream.blind;
  PauseFigures& pauses = figures.pauses.emplace(PauseFigures{.source = stream.source});
  pauses_.describe(pauses);
  heap_.describe(pauses);
  pauses.longest_seconds = longest_.max();
  if (!recent_backlog_.empty()) {
    pauses.longest_seconds =
        std::max(pauses.longest_seconds.value_or(0), recent_backlog_.front().duration.count());
  }
  const bool may_miss_one = undated_backlog_at_ && facts.now - *undated_backlog_at_ < Settings::kPeakWindow;
  if (may_miss_one && pauses.longest_seconds == 0) pauses.longest_seconds.reset();
  pauses.time_ratio = stream.long_time_ratio;

  report.add(kGcPauseSource, 1, {name_of(stream.source)});
  (pauses_since_backlog_ ? *pauses_since_backlog_ : pauses_).report(stream, report);
  if (stream.before_backlog > 0) report.add(kGcPausesOmitted, static_cast<double>(omitted_));
  heap_.report(report);
  if (facts.gc_log) report.add(kGcHeapLimit, facts.gc_log->info.max_heap_bytes);
  report.add(kGcPauseMax, pauses.longest_seconds);
  report.add(kGcPauseTimeRatio, stream.short_time_ratio, {"short"});
  report.add(kGcPauseTimeRatio, stream.long_time_ratio, {"long"});
  return state_of(stream, facts);
}

State GcPauseCollector::state_of(const PauseStream& stream, const Facts& facts) const {
  const std::string path = facts.gc_log ? facts.gc_log->path : "";
  if (stream.lagging) return Problem{Reason::kGcLogBehind, path};
  if (lost_at_ && facts.now - *lost_at_ < Settings::kPeakWindow)
    return Problem{Reason::kGcLogLosesPauses, path};
  return State::ok();
}

void GcPauseCollector::note_losses(const Facts& facts, const PauseStream& stream) {
  GcLogLosses losses = facts.gc_log ? facts.gc_log->losses : GcLogLosses{};
  losses.missing_pauses = stream.missing_from_log;
  losses_ += losses;
  if (losses.missing_pauses > 0 && last_tick_) lost_at_ = facts.now;
}

// Prometheus takes a counter that falls for one that began again at 0, so only 0 is a safe place to fall to.
void GcPauseCollector::leave_out_backlog(const PauseStream& stream) {
  PauseFigures backlog;
  pauses_.describe(backlog);
  omitted_ = stream.before_backlog + backlog.count;
  pauses_since_backlog_.emplace();
  heap_.count_from_zero();
}

void GcPauseCollector::add_pauses(const PauseStream& stream, bool is_process) {
  for (const StreamedPause& streamed : stream.pauses) {
    // What an earlier JVM left in the backlog is not this process's.
    if (streamed.pause.follows_restart && streamed.from_backlog && is_process) {
      pauses_ = {};
      heap_ = {};
    }
    pauses_.add(streamed);
    if (pauses_since_backlog_) pauses_since_backlog_->add(streamed);
    heap_.add(streamed.pause, streamed.step);
  }
}

void GcPauseCollector::note_longest(const PauseStream& stream, const Facts& facts, const Settings& settings) {
  if (last_tick_ && facts.now > *last_tick_) {
    Seconds longest{};
    for (const StreamedPause& streamed : stream.pauses) longest = std::max(longest, streamed.mean_duration());
    longest_.add(longest.count(), facts.now - *last_tick_, settings.window_of(Settings::kPeakWindow));
  }
  last_tick_ = facts.now;
}

// A pause of the backlog counts for as long as its date is within the window.
void GcPauseCollector::note_dated_backlog(const PauseStream& stream, const Facts& facts) {
  const Seconds wall_time = facts.wall_time;
  const auto is_recent = [&](Seconds end) {
    return end <= wall_time + std::chrono::seconds(1) && wall_time - end < Settings::kPeakWindow;
  };
  for (const StreamedPause& streamed : stream.pauses) {
    const auto end = date_of(streamed.pause, facts.target);
    if (streamed.from_backlog && !end) undated_backlog_at_ = facts.now;
    if (!streamed.from_backlog || streamed.count > 1 || !end || !is_recent(*end)) continue;
    while (!recent_backlog_.empty() && recent_backlog_.back().duration <= streamed.pause.duration)
      recent_backlog_.pop_back();
    recent_backlog_.push_back({*end, streamed.pause.duration});
  }
  std::erase_if(recent_backlog_, [&](const DatedPause& pause) { return !is_recent(pause.end); });
}

void GcPauseCollector::report_losses(Report& report) const {
  report.add(kGcLogLosses, static_cast<double>(losses_.missing_pauses), {"missing_pause"});
  report.add(kGcLogLosses, static_cast<double>(losses_.unreadable_records), {"unreadable_record"});
  report.add(kGcLogLosses, static_cast<double>(losses_.overlong_lines), {"overlong_line"});
  report.add(kGcLogLosses, static_cast<double>(losses_.dropped_messages), {"dropped_message"});
  report.add(kGcLogLosses, static_cast<double>(losses_.breaks), {"break"});
  report.add(kGcLogSkipped, static_cast<double>(losses_.skipped_bytes));
}

}  // namespace jvmpulse
