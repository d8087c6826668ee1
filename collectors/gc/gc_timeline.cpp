#include "collectors/gc/gc_timeline.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

GcStep GcTimeline::step(const GcPause& pause) {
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
  if (step.starts_anew) ratios_ = PauseRatios(step.jvm_start);
  if (step.end) {
    ratios_.note_pause(*step.end, pause.duration.count());
    last_end_ = step.end;
  }
  step.allocated_bytes = allocated_before(pause);
  return step;
}

std::optional<std::int64_t> GcTimeline::allocated_before(const GcPause& pause) {
  if (!pause.heap) return pause.allocated_bytes;
  const auto last_after = std::exchange(last_heap_after_, pause.heap->after);
  if (pause.allocated_bytes || !last_after) return pause.allocated_bytes;
  return std::max<std::int64_t>(0, pause.heap->before - *last_after);
}

}  // namespace jvmpulse
