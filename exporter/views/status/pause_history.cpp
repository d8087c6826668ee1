#include "exporter/views/status/pause_history.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

void PauseHistory::add(double at, const ReportedPause& pause) {
  append({.at = steps_.empty() ? at : std::max(at, steps_.back().at),
          .seconds = static_cast<float>(pause.duration.count()),
          .upper = static_cast<float>(pause.forecast.upper.value_or(NAN)),
          .heap_after = pause.heap_after ? static_cast<float>(*pause.heap_after) : NAN,
          .kind = pause.kind});
  while (steps_.size() > max_steps_) {
    step_ *= 2;
    for (const PauseStep& narrower : std::exchange(steps_, {})) append(narrower);
  }
}

void PauseHistory::forget_before(double moment) {
  while (!steps_.empty() && steps_.front().at < moment) steps_.pop_front();
}

void PauseHistory::append(const PauseStep& next) {
  if (steps_.empty() || std::floor(next.at / step_) != std::floor(steps_.back().at / step_)) {
    steps_.push_back(next);
    return;
  }
  PauseStep& last = steps_.back();
  PauseStep merged = next.seconds > last.seconds ? next : last;
  merged.count = last.count + next.count;
  merged.heap_after = std::fmin(last.heap_after, next.heap_after);
  last = merged;
}

}  // namespace jvmpulse
