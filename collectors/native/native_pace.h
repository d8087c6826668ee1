#pragma once

#include "engines/durations.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// When to read the parts again, from the kernel's totals that each tick has anyway. Readings take at most 2%
// of a core while memory outside the heap grows, and ever less once nothing does, down to one in 5 to 15
// minutes.
class NativePace {
 public:
  // `totals` are of the tick in which the reading has arrived.
  void start_from(const NativeMemory& reading, const ProcessMemory& totals, Nanos now);
  bool has_grown(const ProcessMemory& totals) const;
  bool is_due(const ProcessMemory& totals, Nanos now) const;

 private:
  bool has_shifted(const ProcessMemory& totals) const;

  Nanos read_at_{};
  Nanos changed_at_{};
  Nanos peak_at_{};
  Nanos cost_{};
  double peak_ = 0;  // of the anonymous memory, so that a wobble is no growth
  double resident_ = 0;
  double outside_heap_ = 0;
  bool only_heap_grew_ = false;
};

}  // namespace jvmpulse
