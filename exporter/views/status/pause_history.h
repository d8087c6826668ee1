#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "collectors/gc/reported_pause.h"

namespace jvmpulse {

// The pauses that ended in one step of time, shown by the longest of them. What is unknown is NaN.
struct PauseStep {
  double at = 0;  // when the longest ended
  float seconds = 0;
  float upper = 0;       // its bound, as forecast before it was seen
  float heap_after = 0;  // the lowest of the step, which is nearest to the live data
  std::uint32_t count = 1;
  PauseKind kind = PauseKind::kOther;
};

// Any number of pauses in bounded memory, on a clock of the caller's choice that counts in seconds.
class PauseHistory {
 public:
  // The step doubles whenever there would be more than `max_steps`.
  PauseHistory(double step, std::size_t max_steps) : step_(step), max_steps_(max_steps) {}

  // A pause that seems to come before the newest one is taken to have ended with it.
  void add(double at, const ReportedPause& pause);
  void forget_before(double moment);

  double step() const { return step_; }
  const std::deque<PauseStep>& steps() const { return steps_; }

 private:
  void append(const PauseStep& next);

  double step_;
  std::size_t max_steps_;
  std::deque<PauseStep> steps_;
};

}  // namespace jvmpulse
