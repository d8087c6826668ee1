#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sources/jvm/hsperfdata/gc_counters.h"

namespace jvmpulse {

// Tells what collections did to the heap, from its spaces' use in successive readings. What was allocated is
// an estimate, since nothing can be read at the moment that a collection begins.
class HeapInference {
 public:
  // `ended` are the pauses that are new in this reading, oldest first. The newest collection gets the
  // figures.
  void describe(const GcCounters& counters, const JvmStats& stats, std::span<CountedPause> ended);

 private:
  struct Spaces {
    double eden = 0;
    double eden_capacity = 0;
    double survivors = 0;
    double old = 0;
    bool old_is_full = false;
  };

  static Spaces spaces_of(const JvmStats& stats);
  void describe_collection(const GcCounters& counters, const JvmStats& stats, const Spaces& now,
                           std::span<CountedPause> ended);
  void describe_zgc_cycle(const GcCounters& counters, const JvmStats& stats, GcPause& pause);

  std::optional<Spaces> previous_;
  std::optional<double> old_after_;  // the previous collection
  std::optional<double> heap_after_;
  double young_after_major_ = 0;  // of generational ZGC
  std::int64_t buffer_mark_ = 0;
};

}  // namespace jvmpulse
