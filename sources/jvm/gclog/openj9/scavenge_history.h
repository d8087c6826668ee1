#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace jvmpulse {

/// One `SCV.H` row of OpenJ9's -Xtgc:parallel: a slice of a scavenge.
struct ScavengeSlice {
  double idle = 0;    ///< Mean number of waiting threads.
  double active = 0;  ///< Mean number of GC threads.
  double copied = 0;  ///< Sampled slots: good as a ratio, not as a total.
  double scanned = 0;
  double updates = 0;  ///< Samples.
  double factor = 0;
};

/// The JVM's own copy/scan history of one scavenge.
struct ScavengeHistory {
  std::int64_t number = 0;
  std::vector<ScavengeSlice> slices;  ///< Empty for a scavenge too short to have been sampled.
  std::optional<double> factor;       ///< Of the whole scavenge, from the `SCV.M` row.
  /// A concurrent scavenge is printed after each of its pauses: a later history of this number replaces this.
  bool concurrent = false;
};

}  // namespace jvmpulse
