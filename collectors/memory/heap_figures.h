#pragma once

#include <optional>

namespace jvmpulse {

// In bytes.
struct HeapFigures {
  std::optional<double> used;     // now, garbage included
  std::optional<double> max;      // as the JVM's counters have it, or else its log
  std::optional<double> old_max;  // where the old generation has a limit of its own
};

struct HeapGrowth {
  double bytes_per_second = 0;
  double seconds_until_full = 0;
};

struct HeapOutlookFigures {
  std::optional<double> next_collection_seconds;
  std::optional<HeapGrowth> growth;  // empty unless the live data is clearly growing
};

}  // namespace jvmpulse
