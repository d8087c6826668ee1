#include "collectors/gc/gc_pause_collector.h"

#include <algorithm>

namespace jvmpulse {

Plugin gc_pauses_plugin() {
  return {.name = "gc_pauses",
          .summary = "Every pause and its effect on the heap, from the GC log.",
          .sources = {Source::kGcLog},
          .metrics = {&kGcPauseSeconds, &kGcPauseMax, &kGcPauseCauses, &kGcPauseCpu, &kGcEvacuationFailures,
                      &kGcPauseTimeRatio, &kGcWorkers, &kGcAllocated, &kGcPromoted, &kGcCopied, &kGcHeapAfter,
                      &kGcHeapLive, &kGcHeapCapacity, &kGcHeapLimit, &kGcLogBehind, &kGcLogLosses,
                      &kGcLogSkipped},
          .make = make_collector<GcPauseCollector>};
}

State GcPauseCollector::collect(const Facts& facts, const Settings& settings, Report& report) {
  if (!facts.gc_log) return facts.gc_log.problem();
  const GcLogBatch& batch = *facts.gc_log;
  losses_ += batch.losses;
  for (const GcPause& pause : batch.pauses) {
    // What an earlier JVM left in the backlog is not this process's.
    if (pause.follows_restart && facts.subject && !last_tick_) {
      pauses_ = {};
      heap_ = {};
    }
    pauses_.add(pause);
    heap_.add(pause, timeline_.step(pause));
  }
  report.add(kGcLogBehind, static_cast<double>(batch.bytes_behind));
  if (!batch.caught_up) return State::warming_up();

  note_longest(facts, settings);
  report_losses(report);
  if (batch.info.hides_pauses)
    return Problem{Reason::kTooLittleLogDetail, "ZGC logs its pauses only with gc+phases"};
  if (batch.info.format == GcLogFormat::kUnknown) return State::warming_up();
  if (batch.info.format == GcLogFormat::kOpenJ9Tgc) return Problem{Reason::kNotRead, "-Xtgc logs no pauses"};
  pauses_.report(batch.info, report);
  heap_.report(batch.info, report);
  report.add(kGcPauseMax, longest_.max());
  report.add(kGcPauseTimeRatio, timeline_.ratios().short_ratio(), {"short"});
  report.add(kGcPauseTimeRatio, timeline_.ratios().long_ratio(), {"long"});
  if (batch.bytes_behind > 0) return Problem{Reason::kGcLogBehind, batch.path};
  return State::ok();
}

void GcPauseCollector::note_longest(const Facts& facts, const Settings& settings) {
  if (last_tick_ && facts.now > *last_tick_) {
    Seconds longest{};
    for (const GcPause& pause : facts.gc_log->pauses) longest = std::max(longest, pause.duration);
    longest_.add(longest.count(), facts.now - *last_tick_, settings.window_of(Settings::kPeakWindow));
  }
  last_tick_ = facts.now;
}

void GcPauseCollector::report_losses(Report& report) const {
  report.add(kGcLogLosses, static_cast<double>(losses_.unreadable_records), {"unreadable_record"});
  report.add(kGcLogLosses, static_cast<double>(losses_.overlong_lines), {"overlong_line"});
  report.add(kGcLogLosses, static_cast<double>(losses_.dropped_messages), {"dropped_message"});
  report.add(kGcLogLosses, static_cast<double>(losses_.breaks), {"break"});
  report.add(kGcLogSkipped, static_cast<double>(losses_.skipped_bytes));
}

}  // namespace jvmpulse
