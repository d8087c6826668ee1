#include "collectors/gc/stalls/stall_window.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

std::optional<RecentStalls> StallWindow::add(const StallFigures& totals, Seconds longest, Nanos now,
                                             Nanos length) {
  const auto before = std::exchange(previous_, totals);
  const Nanos span = now - std::exchange(previous_at_, now);
  if (!before || span <= Nanos{}) return std::nullopt;
  ticks_.push_back({.span = span,
                    .stalled = totals.stalled_seconds - before->stalled_seconds,
                    .longest = longest.count(),
                    .count = totals.count - before->count,
                    .degenerated = totals.degenerated_cycles - before->degenerated_cycles});
  covered_ += span;
  for (; ticks_.size() > 1 && covered_ > length; ticks_.pop_front()) covered_ -= ticks_.front().span;

  RecentStalls recent{.window_seconds = to_seconds(covered_)};
  Tick sum;
  for (const Tick& tick : ticks_) {
    sum.stalled += tick.stalled;
    sum.longest = std::max(sum.longest, tick.longest);
    recent.count += tick.count;
    recent.degenerated_cycles += tick.degenerated;
  }
  if (totals.kinds.empty()) return recent;
  // A stall counts when it ends, and may have begun before the window.
  recent.stalled_ratio = std::min(1.0, sum.stalled / recent.window_seconds);
  recent.longest_seconds = sum.longest;
  return recent;
}

}  // namespace jvmpulse
