#pragma once

#include <array>
#include <string>
#include <vector>

#include "sources/jvm/hsperfdata/gc_counters.h"
#include "sources/jvm/hsperfdata/heap_inference.h"

namespace jvmpulse {

// Tells pauses from successive readings of the counters. Each collector publishes a count, a total, and the
// start and end of its last pause. So one or two new pauses are known singly, and more as a group and the
// last.
class PauseInference {
 public:
  // The cause of a pause whose own was overwritten before it could be read.
  static constexpr std::string_view kUnknownCause = "unknown";

  // Shenandoah counts its concurrent work in with its pauses, and ZGC on JDK 11 counts nothing.
  static bool can_tell(const GcCounters& counters, const JvmStats& stats);

  // Appends those that have ended since the last call, oldest first.
  void advance(const GcCounters& counters, const JvmStats& stats, std::vector<CountedPause>& pauses);

 private:
  struct Logged {
    std::int64_t count = 0;
    Seconds total{};
    Seconds until{};
    std::string cause;             // the newest that was seen
    std::int64_t cause_is_of = 0;  // which pause, counted from 1
  };

  void tell(std::size_t number, const GcCounters& counters, const JvmStats& stats,
            std::vector<CountedPause>& pauses);

  std::array<Logged, 3> logged_;
  HeapInference heap_;
  bool has_read_ = false;
};

}  // namespace jvmpulse
