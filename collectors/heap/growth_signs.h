#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "model/figures.h"

namespace jvmpulse {

// Of the room that is left, what may be taken between two traces. A leak is proved by five such steps.
double step_of_growth(double used, double limit);

// What the JVM's counters have shown since the last trace that may be a leak. Each trace teaches it what was
// only garbage, so a healthy JVM soon gives no more signs. Times are monotonic seconds.
class GrowthSigns {
 public:
  // On each tick.
  void observe(const Figures& figures, double now);
  // `gained` is what the reachable bytes have risen by, where that is known.
  void note_trace(const Figures& figures, double now, std::optional<double> gained);

  // More survives collections than garbage explains, or something stands higher than any trace has seen it.
  bool has_sign() const { return step_ > 0 && (unexplained_ >= step_ || is_above_mark_); }
  // Collections are so far apart that the last one alone left several steps.
  bool comes_in_lumps() const { return step_ > 0 && last_rise_ >= 2 * step_; }
  // A leak that is slower than the garbage, or that lies in an eden that is not yet full, would go unseen.
  bool may_hide_growth() const { return step_ > 0 && (promoted() >= step_ || uncollected_ >= 2 * step_); }
  bool has_collected() const { return has_collected_; }

 private:
  static constexpr std::size_t kMarkCount = 4;
  struct Level {
    double used = 0;
    double limit = 0;
  };

  static std::array<std::optional<Level>, kMarkCount> levels_of(const Figures& figures);
  void observe_rest(std::span<const StreamedPause> pauses, double limit, double now);
  void observe_collections(double after, double limit, double now);
  double promoted() const { return promoted_before_ + after_.value_or(0) - lowest_; }

  double step_ = 0;
  double observed_at_ = 0;
  std::optional<double> since_;
  std::optional<double> after_;  // the newest collection
  double lowest_ = 0;            // since old objects were last freed
  double promoted_before_ = 0;   // that
  double last_rise_ = 0;
  double garbage_per_second_ = 0;
  double unexplained_ = 0;
  bool has_collected_ = false;
  std::optional<double> used_at_trace_;
  double uncollected_ = 0;
  std::array<std::optional<double>, kMarkCount> marks_;
  bool is_above_mark_ = false;
};

}  // namespace jvmpulse
