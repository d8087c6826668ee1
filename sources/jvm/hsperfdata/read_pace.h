#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// How often the counters must be read for each pause to be known singly. That is more often than once a tick
// only while collections are frequent, and for half a minute afterwards.
class ReadPace {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kShortestPeriod = std::chrono::milliseconds(20);
  static constexpr Time kHeldFor = std::chrono::seconds(30);

  // Once a beat, with its pauses. Empty if the beats are enough.
  std::optional<Time> period_after(std::span<const CountedPause> pauses, GcKind gc, Time now);
  // From a read between beats to the next. It leaves out the one that the next beat makes anyway.
  Time until_next_read(Time now) const;

 private:
  std::optional<Time> previous_tick_;
  double rate_ = 0;  // collections a second
  Time rate_seen_at_{};
  Time uneven_until_{};
  Time period_ = kHeldFor;
  std::int64_t reads_per_beat_ = 1;
};

}  // namespace jvmpulse
