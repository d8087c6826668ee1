#include "sources/jvm/hsperfdata/read_pace.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

std::optional<ReadPace::Time> ReadPace::period_after(std::span<const CountedPause> pauses, GcKind gc,
                                                     Time now) {
  // Two pauses between reads are still known singly, so this leaves room for a rate that more than doubles.
  constexpr double kReadsPerCollection = 1.25;
  // A cycle's pauses come too close together to be read apart, and are too short to differ much.
  constexpr double kPausesPerZgcCycle = 3;

  double collections = 0;
  for (const CountedPause& counted : pauses) {
    const auto count = static_cast<double>(counted.count);
    if (gc == GcKind::kZgc) collections += count / kPausesPerZgcCycle;
    if (counted.pause.kind != PauseKind::kConcurrent) collections += count;
  }
  // At first, go by the JVM's whole life.
  const auto before = std::exchange(previous_tick_, now);
  const Seconds span = before           ? now - *before
                       : pauses.empty() ? Seconds()
                                        : pauses.back().pause.end_uptime.value_or(Seconds());
  const double rate = span > Seconds() && collections >= 2 ? collections / span.count() : 0;
  if (rate >= rate_ || now - rate_seen_at_ >= kHeldFor) {
    rate_ = rate;
    rate_seen_at_ = now;
  }
  if (rate_ * kReadsPerCollection * span.count() <= 1) return std::nullopt;
  const Seconds period = std::min<Seconds>(Seconds(1 / (rate_ * kReadsPerCollection)), kHeldFor);
  return std::max(kShortestPeriod, std::chrono::duration_cast<Time>(period));
}

}  // namespace jvmpulse
