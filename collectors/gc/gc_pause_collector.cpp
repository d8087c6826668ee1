#include "collectors/gc/gc_pause_collector.h"

#include <algorithm>

namespace jvmpulse {

Plugin gc_pauses_plugin() {
  return {.name = "gc_pauses",
          .summary = "Every pause and its effect on the heap, from the GC log.",
          .sources = {&Facts::gc_log},
          .needs = {&Figures::pause_stream},
          .gives = {&Figures::pauses, &Figures::gc_log},
          .metrics = {&kGcPauseSeconds, &kGcPauseMax, &kGcPauseCauses, &kGcPauseCpu, &kGcEvacuationFailures,
                      &kGcPauseTimeRatio, &kGcWorkers, &kGcAllocated, &kGcPromoted, &kGcCopied, &kGcHeapAfter,
                      &kGcHeapLive, &kGcHeapCapacity, &kGcHeapLimit, &kGcLogBehind, &kGcLogLosses,
                      &kGcLogSkipped},
          .make = make_collector<GcPauseCollector>,
          .replays = true};
}

State GcPauseCollector::collect(const Facts& facts, const Settings& settings, Figures& figures,
                                Report& report) {
  if (!figures.pause_stream) return figures.pause_stream.problem();
  const PauseStream& stream = *figures.pause_stream;
  add_pauses(stream, facts.subject != nullptr);
  if (facts.gc_log) {
    losses_ += facts.gc_log->losses;
    figures.gc_log = {facts.gc_log->path, facts.gc_log->bytes_behind, losses_};
    report.add(kGcLogBehind, static_cast<double>(facts.gc_log->bytes_behind));
  }
  if (!stream.caught_up) return State::warming_up();

  note_longest(stream, facts.now, settings);
  report_losses(report);
  if (stream.blind) return *stream.blind;
  PauseFigures& pauses = figures.pauses.emplace();
  pauses_.describe(pauses);
  heap_.describe(pauses);
  pauses.longest_seconds = longest_.max();
  pauses.time_ratio = stream.long_time_ratio;

  pauses_.report(stream.collector, report);
  heap_.report(report);
  if (facts.gc_log) report.add(kGcHeapLimit, facts.gc_log->info.max_heap_bytes);
  report.add(kGcPauseMax, pauses.longest_seconds);
  report.add(kGcPauseTimeRatio, stream.short_time_ratio, {"short"});
  report.add(kGcPauseTimeRatio, stream.long_time_ratio, {"long"});
  if (stream.lagging) return Problem{Reason::kGcLogBehind, facts.gc_log->path};
  return State::ok();
}

void GcPauseCollector::add_pauses(const PauseStream& stream, bool is_process) {
  for (const StreamedPause& streamed : stream.pauses) {
    // What an earlier JVM left in the backlog is not this process's.
    if (streamed.pause.follows_restart && streamed.from_backlog && is_process) {
      pauses_ = {};
      heap_ = {};
    }
    pauses_.add(streamed.pause);
    heap_.add(streamed.pause, streamed.step);
  }
}

void GcPauseCollector::note_longest(const PauseStream& stream, Nanos now, const Settings& settings) {
  if (last_tick_ && now > *last_tick_) {
    Seconds longest{};
    for (const StreamedPause& streamed : stream.pauses) longest = std::max(longest, streamed.pause.duration);
    longest_.add(longest.count(), now - *last_tick_, settings.window_of(Settings::kPeakWindow));
  }
  last_tick_ = now;
}

void GcPauseCollector::report_losses(Report& report) const {
  report.add(kGcLogLosses, static_cast<double>(losses_.unreadable_records), {"unreadable_record"});
  report.add(kGcLogLosses, static_cast<double>(losses_.overlong_lines), {"overlong_line"});
  report.add(kGcLogLosses, static_cast<double>(losses_.dropped_messages), {"dropped_message"});
  report.add(kGcLogLosses, static_cast<double>(losses_.breaks), {"break"});
  report.add(kGcLogSkipped, static_cast<double>(losses_.skipped_bytes));
}

}  // namespace jvmpulse
