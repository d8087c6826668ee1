#include "collectors/stops/stop_meter.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

// An idle VM thread wakes once a second. One that waits for a safepoint polls every millisecond.
constexpr double kBusyVmThreadCores = 0.001;

// `count` waits that ended within `span` took `total`. Only one of them can have begun before it.
double longest_at_least(double total, double count, double span) {
  return std::max(total / std::max(1.0, count), total - span);
}

}  // namespace

void StopMeter::update(const Facts& facts, Nanos window, StopFigures& stops) {
  const Nanos now = facts.waits->at;
  const Nanos span = now - std::exchange(previous_at_, now).value_or(now);
  const double seconds = to_seconds(span);
  const bool was_halted = halted_since_.has_value();
  halted_since_ =
      facts.waits->halt == Halt::kNone ? std::nullopt : std::optional(halted_since_.value_or(now));
  const bool vm_thread_busy = to_seconds(follow_vm_thread(facts)) > kBusyVmThreadCores * seconds;

  const auto before = std::exchange(safepoints_, safepoints_of(facts));
  if (!before || !safepoints_ || span <= Nanos{}) {
    safepoint_since_ = now;
    in_safepoint_ = counters_show_it_ = false;
    stops.stop = ongoing_stop(facts);
    return;
  }
  follow_safepoint(*before, *safepoints_, vm_thread_busy, now);
  stops.stop = ongoing_stop(facts);

  const double count = safepoints_->begun - before->begun;
  const double in_safepoints = std::max(0.0, safepoints_->seconds - before->seconds);
  const double sync = std::max(0.0, safepoints_->sync_seconds - before->sync_seconds);
  stopped_.add(in_safepoints / seconds + (was_halted && halted_since_ ? 1 : 0), span, window);
  longest_.add(
      std::max(longest_at_least(in_safepoints, count, seconds), stops.stop ? stops.stop->seconds : 0), span,
      window);
  sync_.add(sync / seconds, span, window);
  longest_sync_.add(longest_at_least(sync, count, seconds), span, window);
  // A safepoint counts when it ends, and may have begun before the window.
  stops.stopped_time = {.ratio = std::min(1.0, stopped_.mean().value_or(0)),
                        .longest_seconds = longest_.max().value_or(0),
                        .sync_ratio = std::min(1.0, sync_.mean().value_or(0)),
                        .longest_sync_seconds = longest_sync_.max().value_or(0)};
}

std::optional<StopMeter::Safepoints> StopMeter::safepoints_of(const Facts& facts) {
  if (!facts.jvm_stats) return std::nullopt;
  const JvmStats& stats = *facts.jvm_stats;
  if (!stats.safepoints || !stats.safepoint_seconds || !stats.safepoint_sync_seconds) return std::nullopt;
  return Safepoints{*stats.safepoints, *stats.safepoint_seconds, *stats.safepoint_sync_seconds};
}

Nanos StopMeter::follow_vm_thread(const Facts& facts) {
  Nanos cpu{};
  if (!facts.threads) return cpu;
  for (const ThreadChange& change : facts.threads->changes) {
    if (change.name == "VM Thread") vm_thread_ = change.tid;
    if (change.tid == vm_thread_ && change.kind == ThreadChange::Kind::kRan) cpu += change.cpu;
  }
  return cpu;
}

// A safepoint is counted as it begins, and timed as it ends. If both counters have moved, another may have
// begun since; it has if they then stand still while the VM thread keeps working.
void StopMeter::follow_safepoint(const Safepoints& before, const Safepoints& after, bool vm_thread_busy,
                                 Nanos now) {
  const bool one_ended = after.seconds != before.seconds;
  if (one_ended || after.begun != before.begun) {
    safepoint_since_ = now;
    in_safepoint_ = counters_show_it_ = !one_ended;
  } else if (!counters_show_it_) {
    if (!vm_thread_busy) safepoint_since_.reset();
    in_safepoint_ = safepoint_since_.has_value();
  }
}

std::optional<OngoingStop> StopMeter::ongoing_stop(const Facts& facts) const {
  const Nanos now = facts.waits->at;
  if (halted_since_) {
    const Halt halt = facts.waits->halt;
    const StopCause cause = halt == Halt::kSignal     ? StopCause::kSignal
                            : halt == Halt::kDebugger ? StopCause::kDebugger
                                                      : StopCause::kFreezer;
    return OngoingStop{cause, to_seconds(now - *halted_since_)};
  }
  if (facts.jvm_stats && facts.jvm_stats->in_pause_for) {
    return OngoingStop{StopCause::kGcPause, facts.jvm_stats->in_pause_for->count()};
  }
  if (!in_safepoint_ || !safepoint_since_) return std::nullopt;
  return OngoingStop{StopCause::kSafepoint, to_seconds(now - *safepoint_since_)};
}

}  // namespace jvmpulse
