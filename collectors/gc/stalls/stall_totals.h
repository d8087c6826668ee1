#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "model/gc_figures.h"
#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// Adds up stalls and degenerated cycles. Threads stall side by side, so it also keeps the time that they
// cover.
class StallTotals {
 public:
  void add(const GcStall& stall);
  void add(const GcPause& pause);
  void add(const GcCycle& cycle);

  StallFigures describe(const GcLogInfo& info) const;

 private:
  struct Stretch {
    Seconds start{};
    Seconds end{};
  };

  template <typename Event>
  std::optional<Seconds> place(const Event& event, Seconds duration);
  void cover(Stretch stall);

  std::array<StallsOfKind, kStallKindCount> kinds_{};
  std::uint64_t degenerated_cycles_ = 0;
  Seconds degenerated_{};
  Seconds stalled_{};
  std::deque<Stretch> newest_stretches_;  // disjoint, oldest first

  std::uint32_t run_ = 0;
  std::optional<Stretch> this_run_;
  Seconds earlier_runs_{};
};

}  // namespace jvmpulse
