#pragma once

#include <optional>

#include "heap_trend.h"

namespace jvmpulse {

/// When a heap will be full, from its size after each collection.
///
/// HeapTrend waits until collections of old objects have confirmed the growth, and a large old space is first
/// collected late. So this also suspects growth that none has tested yet, unless earlier ones showed that
/// garbage piles up at about that rate.
class HeapForecast {
 public:
  /// `ends_old_collection`: old objects have been collected up to this point.
  void observe(GrowthTrend::Point after, bool ends_old_collection, double limit);

  [[nodiscard]] std::optional<Exhaustion> confirmed(double limit, double now) const {
    return confirmed_.exhaustion(limit, now);
  }
  [[nodiscard]] std::optional<Exhaustion> suspected(double limit, double now) const {
    return suspected_.exhaustion(limit, now);
  }

  /// Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(confirmed_, suspected_, cycle_, garbage_per_second_, size_at_last_fit_);
  }

 private:
  // From one collection of old objects to the next.
  struct Cycle {
    GrowthTrend::Point start;
    GrowthTrend::Point peak;

    template <typename Archive>
    void keep(Archive& archive) {
      archive(start, peak);
    }
  };

  void discount_garbage(const Cycle& cycle, GrowthTrend::Point end);

  HeapTrend confirmed_;
  GrowthTrend suspected_;  // Its history is less the garbage that has been found.
  std::optional<Cycle> cycle_;
  double garbage_per_second_ = 0;  // The most of late.
  double size_at_last_fit_ = 0;
};

}  // namespace jvmpulse
