#pragma once

#include "growth_trend.h"

namespace jvmpulse {

/// The trend of a heap, whose points are its size after each collection.
///
/// That size is an upper bound of the live data, and a close one only once old objects were collected too. So
/// a line is fitted only then: garbage that was freed breaks it. Growth that stands this test is believed on
/// less evidence than any other.
class HeapTrend : public GrowthTrend {
 public:
  /// Old objects have been collected up to the newest point, in a heap that may grow to `limit`.
  void note_old_collection(double limit) {
    // A few seconds of warming up look as straight as a leak, so over those only a steep rise counts.
    fit(limit, {.least_span = 5, .least_rise_of_room = 0.7, .least_rise_of_limit = 0.05});
    fit(limit, {.least_rise_of_limit = 0.05, .least_pace_kept = 0.7});
  }
};

}  // namespace jvmpulse
