#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "model/gc_figures.h"

namespace jvmpulse {

// The pauses that ended in one step of time, shown by the longest of them. What is unknown is NaN.
struct PauseStep {
  double at = 0;  // when the longest ended
  float seconds = 0;
  float upper = 0;       // its bound, as forecast before it was seen
  float heap_after = 0;  // the lowest of the step, which is nearest to the live data
  float highest_heap_after = 0;
  std::uint32_t count = 1;
  PauseKind kind = PauseKind::kOther;
  std::string cause;
};

// Pauses in at most one entry a step, on a clock of the caller's choice that counts in seconds.
class PauseHistory {
 public:
  explicit PauseHistory(double step) : step_(step) {}

  void add(double at, const ReportedPause& pause);
  void forget_before(double moment);

  double step() const { return step_; }
  const std::deque<PauseStep>& steps() const { return steps_; }

 private:
  double step_;
  std::deque<PauseStep> steps_;
};

}  // namespace jvmpulse
