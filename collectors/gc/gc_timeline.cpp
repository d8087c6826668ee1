#include "collectors/gc/gc_timeline.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

GcStep GcTimeline::step(const GcPause& pause, GcKind collector) {
  constexpr double kStampJitter = 1;
  GcStep step;
  if (!std::exchange(started_, true) || pause.follows_restart) {
    step.starts_anew = true;
    clock_ = Clock::kNone;
    last_end_.reset();
    last_heap_after_ = pause.first_since_start ? std::optional<std::int64_t>(0) : std::nullopt;
  }
  // Uptime never jumps. The choice is kept, because a torn line can lack either stamp.
  if (clock_ == Clock::kNone && pause.end_time) clock_ = Clock::kWall;
  if (!last_end_ && pause.end_uptime) clock_ = Clock::kUptime;
  if (const auto& end = clock_ == Clock::kUptime ? pause.end_uptime : pause.end_time) step.end = end->count();

  if (step.end && last_end_ && *step.end + kStampJitter < *last_end_) step.starts_anew = true;
  if (step.starts_anew && pause.first_since_start && clock_ == Clock::kUptime) step.jvm_start = 0;
  if (step.starts_anew) {
    ratios_ = PauseRatios(step.jvm_start);
    ends_.assign(step.jvm_start ? 1 : 0, step.jvm_start.value_or(0));
  }
  if (step.end) {
    ratios_.note_pause(*step.end, pause.duration.count());
    last_end_ = step.end;
    ends_.push_back(*step.end);
    if (ends_.size() > PauseRatios::kLongWindow + 1) ends_.pop_front();
  }
  step.allocated_bytes = allocated_before(pause, collector);
  return step;
}

std::optional<std::int64_t> GcTimeline::allocated_before(const GcPause& pause, GcKind collector) {
  // Under ZGC and Shenandoah the heap's growth between cycles omits what is allocated during them.
  if (!pause.heap || collector.is_concurrent()) return pause.allocated_bytes;
  const auto last_after = std::exchange(last_heap_after_, pause.heap->after);
  if (pause.allocated_bytes || !last_after) return pause.allocated_bytes;
  return std::max<std::int64_t>(0, pause.heap->before - *last_after);
}

std::optional<double> GcTimeline::diluted(std::optional<double> ratio, std::size_t pauses,
                                          double idle) const {
  if (!ratio || ends_.size() < 2) return ratio;
  const std::size_t intervals = std::min(pauses, ends_.size() - 1);
  const double span = ends_.back() - ends_[ends_.size() - 1 - intervals];
  const double overdue = idle - span / static_cast<double>(intervals);
  return overdue > 0 && span > 0 ? *ratio * span / (span + overdue) : *ratio;
}

}  // namespace jvmpulse
