#include "pause_ratios.h"

#include <algorithm>

namespace jvmpulse {
namespace {

double paused_share(double paused, double elapsed) {
  if (elapsed == 0) return paused > 0 ? 1 : 0;
  return std::clamp(paused / elapsed, 0.0, 1.0);
}

}  // namespace

void PauseRatios::note_pause(double end, double duration) {
  if (!window_start_) {
    window_start_ = end;
    return;
  }
  pauses_.push_back({end, duration});
  if (pauses_.size() > kLongWindow) {
    window_start_ = pauses_.front().end;
    pauses_.pop_front();
  }
}

std::optional<double> PauseRatios::short_ratio() const {
  if (pauses_.empty()) return std::nullopt;
  const double previous_end = pauses_.size() > 1 ? pauses_[pauses_.size() - 2].end : *window_start_;
  return paused_share(pauses_.back().duration, pauses_.back().end - previous_end);
}

std::optional<double> PauseRatios::long_ratio() const {
  if (pauses_.empty()) return std::nullopt;
  double paused = 0;
  for (const Pause& pause : pauses_) paused += pause.duration;
  return paused_share(paused, pauses_.back().end - *window_start_);
}

}  // namespace jvmpulse
