#pragma once

#include <optional>

#include "model/resource_figures.h"

namespace jvmpulse {

// In bytes.
struct HeapFigures {
  std::optional<double> used;     // now, garbage included
  bool used_lags = false;         // it is as of the last collection
  std::optional<double> max;      // as the JVM's counters have it, or else its log
  std::optional<double> old_max;  // where the old generation has a limit of its own
  std::optional<double> eden_committed;
};

struct LiveGrowth {
  double bytes_per_second = 0;
  double seconds_until_full = 0;
  double window_seconds = 0;  // over which it was seen
  double live = 0;            // as far as that is proven
};

struct HeapOutlookFigures {
  std::optional<double> next_collection_seconds;
  // Empty unless traces, or collections of old objects, show that the live data grows.
  std::optional<LiveGrowth> growth;
  // In its place, the bytes a second by which what collections leave is rising. That may be garbage.
  std::optional<double> suspected_growth;
  // Seconds over which collections of old objects have shown growth, whatever traces say of it.
  std::optional<double> counted_growth_window;
  std::optional<double> after_collection;      // the newest one
  std::optional<double> after_old_collection;  // the newest one that took in old objects
  std::optional<double> limit;                 // the most that live data can fill
  std::optional<double> committed;             // stands in for that where a log states no maximum
  // The most that collections can leave and still make room: the old generation, where that is fixed.
  std::optional<double> capacity;

  // Whether the growth calls for action now, which is before the heap counts as full.
  bool is_end_near(std::optional<double> max_heap) const {
    constexpr double kFullShare = 0.9;
    // 70% of an old generation is under half of the heap, where a healthy JVM may well level off.
    constexpr double kCrowdedOld = 0.82;
    if (!growth || !capacity || !max_heap) return false;
    const double seconds = (kFullShare * *capacity - growth->live) / growth->bytes_per_second;
    return jvmpulse::is_end_near(growth->live > kCrowdedOld * *capacity ? 1 : growth->live / *max_heap,
                                 seconds);
  }
};

}  // namespace jvmpulse
