#pragma once

#include <optional>

namespace jvmpulse {

// In bytes.
struct HeapFigures {
  std::optional<double> used;     // now, garbage included
  bool used_lags = false;         // it is as of the last collection
  std::optional<double> max;      // as the JVM's counters have it, or else its log
  std::optional<double> old_max;  // where the old generation has a limit of its own
  std::optional<double> eden_committed;
};

struct HeapGrowth {
  double bytes_per_second = 0;
  double seconds_until_full = 0;
  double window_seconds = 0;  // over which it was seen
};

struct HeapOutlookFigures {
  std::optional<double> next_collection_seconds;
  std::optional<HeapGrowth> growth;            // empty unless the live data is clearly growing
  std::optional<HeapGrowth> suspected_growth;  // in its place, until a collection of old objects confirms it
  std::optional<double> after_collection;      // the newest one
  std::optional<double> limit;                 // the most that live data can fill
};

}  // namespace jvmpulse
