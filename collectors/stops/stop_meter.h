#pragma once

#include <optional>

#include "collectors/moving_window.h"
#include "model/facts.h"
#include "model/stop_figures.h"

namespace jvmpulse {

// Whether the application is stopped now, and how much it has been.
class StopMeter {
 public:
  // `facts.waits` must have been read.
  void update(const Facts& facts, Nanos window, StopFigures& stops);

 private:
  struct Safepoints {
    double begun = 0;
    double seconds = 0;  // of those that have ended
    double sync_seconds = 0;
  };

  static std::optional<Safepoints> safepoints_of(const Facts& facts);
  Nanos follow_vm_thread(const Facts& facts);
  void follow_safepoint(const Safepoints& before, const Safepoints& after, bool vm_thread_busy, Nanos now);
  std::optional<OngoingStop> ongoing_stop(const Facts& facts) const;

  std::optional<Nanos> previous_at_;
  std::optional<Nanos> halted_since_;
  std::optional<Safepoints> safepoints_;
  int vm_thread_ = 0;
  std::optional<Nanos> safepoint_since_;  // one may be under way, and surely is if `in_safepoint_`
  bool in_safepoint_ = false;
  bool counters_show_it_ = false;
  MovingWindow stopped_;
  MovingWindow longest_;
  MovingWindow sync_;
  MovingWindow longest_sync_;
};

}  // namespace jvmpulse
