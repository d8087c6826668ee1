#pragma once

#include <optional>

#include "collectors/heap/growth_signs.h"
#include "model/facts.h"
#include "model/figures.h"

namespace jvmpulse {

// When one JVM's heap is worth a trace. Each reason gives a rest since the last trace, and the shortest wins.
// Whatever the reasons, traces take half a percent of a core over time.
class TracePace {
 public:
  // On each tick. True once for each trace that is to be requested.
  bool is_due(const Facts& facts, const Figures& figures);
  // Whether one that was more than routine has been under way for long, as behind those of other JVMs.
  bool is_overdue(const Facts& facts) const;
  // Whether one that is more than routine is under way, or will soon be due.
  bool is_pressing() const { return asked_at_ ? asked_for_cause_ && failures_ == 0 : is_soon_due_; }
  // A trace has arrived, whoever asked for it.
  void note_trace(const HeapTrace& trace, const Facts& facts, const Figures& figures);

 private:
  // A state that calls for a trace at once, and for fewer and fewer while it lasts.
  class Alarm {
   public:
    void set(bool holds) { traces_ = holds ? std::optional(traces_.value_or(0)) : std::nullopt; }
    void note_trace();
    bool is_new() const { return traces_ == 0; }
    double rest() const;

   private:
    std::optional<int> traces_;
  };

  // All are seconds.
  double rest_for_heap(const Figures& figures) const;
  double routine_rest(const Facts& facts, const Figures& figures, double now) const;
  bool awaits_answer(const Facts& facts, double now) const;

  static constexpr double kMostCredit = 30;  // traces: enough to follow a leak to its end

  GrowthSigns signs_;
  Alarm full_heap_;
  Alarm native_growth_;
  std::optional<double> watched_since_;
  double ticked_at_ = 0;
  std::optional<double> traced_at_;
  std::optional<double> reachable_;
  double cost_ = 0;
  int traces_ = 0;
  bool needs_second_look_ = false;
  std::optional<double> asked_at_;  // for a trace that has not come
  bool asked_for_cause_ = false;
  bool is_soon_due_ = false;
  double waited_ = 0;  // for the last trace
  int failures_ = 0;
  double credit_ = kMostCredit;
};

}  // namespace jvmpulse
