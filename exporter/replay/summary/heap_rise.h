#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "exporter/replay/summary/placed_events.h"

namespace jvmpulse {

// A steady rise of what collections leave in the heap. Places are on the log's axis.
struct HeapRise {
  double bytes() const { return slope * (to - from); }

  double from = 0;
  double to = 0;
  double slope = 0;           // in bytes for each unit of the axis
  double last_size = 0;       // at `to`, on the line
  bool is_confirmed = false;  // by collections of old objects; else it may be garbage
  bool ran_out = false;       // an OutOfMemoryError followed
};

// Looks back over a whole log, where a forecast looks ahead from its end: so it also finds a leak that has
// filled the heap, and one that is far from doing so. See docs/replay.md.
class HeapRiseFinder {
 public:
  void add(const PlacedEvents& events, const GcLogBatch& batch);
  // Of the JVM that ran out of memory, or else of that whose heap rose most.
  std::optional<HeapRise> result() const;

 private:
  static constexpr std::size_t kMostFloors = 256;

  // The lowest that the heap was in one stretch of `width_`.
  struct Floor {
    double at = 0;
    double size = 0;
    bool saw_old_collection = false;
  };

  void follow(std::uint32_t run);
  void add_floor(const Floor& floor);
  std::optional<HeapRise> rise_of_this_run() const;
  std::optional<HeapRise> rise_between(double from, double to) const;

  std::optional<HeapRise> earlier_;
  std::uint32_t run_ = 0;
  std::vector<Floor> floors_;  // until its first OutOfMemoryError
  double began_ = 0;
  double width_ = 0.01;
  bool is_full_ = false;  // after its last collection of old objects
  bool ran_out_ = false;
};

}  // namespace jvmpulse
