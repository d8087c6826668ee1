#include "sources/jvm/hsperfdata/read_pace.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

std::optional<ReadPace::Time> ReadPace::period_after(std::span<const CountedPause> pauses, GcKind gc,
                                                     Time now) {
  // Two pauses between reads are still known singly. An uneven rate gets room to more than double.
  constexpr double kReadsPerUnevenCollection = 1.25;
  constexpr double kReadsPerEvenCollection = 0.5;
  constexpr double kRiseThatIsUneven = 1.6;
  // A shorter group hides no pause that matters.
  constexpr Seconds kLongGroup{0.02};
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
  const auto is_long_group = [&](const CountedPause& counted) {
    return counted.count > 1 && counted.pause.duration >= kLongGroup;
  };
  if (rate > kRiseThatIsUneven * rate_ || std::ranges::any_of(pauses, is_long_group))
    uneven_until_ = now + kHeldFor;
  if (rate >= rate_ || now - rate_seen_at_ >= kHeldFor) {
    rate_ = rate;
    rate_seen_at_ = now;
  }
  const double reads =
      rate_ * span.count() * (now < uneven_until_ ? kReadsPerUnevenCollection : kReadsPerEvenCollection);
  if (reads <= 1) return std::nullopt;
  const Seconds period = std::clamp<Seconds>(span / std::ceil(reads), kShortestPeriod, kHeldFor);
  reads_per_beat_ = std::max<std::int64_t>(2, std::llround(std::min(span / period, 1e9)));
  return period_ = std::chrono::round<Time>(period);
}

ReadPace::Time ReadPace::until_next_read(Time now) const {
  const Time since_beat = now - previous_tick_.value_or(now);
  std::int64_t next = (since_beat + period_ / 2) / period_ + 1;
  if (next % reads_per_beat_ == 0) ++next;
  return next * period_ - since_beat;
}

}  // namespace jvmpulse
