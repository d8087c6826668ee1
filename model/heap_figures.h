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
};

struct HeapOutlookFigures {
  std::optional<double> next_collection_seconds;
  std::optional<LiveGrowth> growth;            // empty unless the live data is clearly growing
  std::optional<LiveGrowth> suspected_growth;  // in its place, until a collection of old objects confirms it
  std::optional<double> after_collection;      // the newest one
  std::optional<double> limit;                 // the most that live data can fill
  std::optional<double> committed;             // stands in for that where a log states no maximum
  // The most that collections can leave and still make room: the old generation, where that is fixed.
  std::optional<double> capacity;

  // Whether confirmed growth calls for action now, which is before the heap counts as full.
  bool is_end_near() const {
    constexpr double kFullShare = 0.9;
    if (!growth || !after_collection || !capacity) return false;
    return jvmpulse::is_end_near(*after_collection / *capacity,
                                 (kFullShare * *capacity - *after_collection) / growth->bytes_per_second);
  }
};

}  // namespace jvmpulse
