#include "block_forecaster.h"

#include <cmath>

namespace jvmpulse {

ForecastScore BlockForecaster::observe(double value, std::chrono::nanoseconds span,
                                       const ForecastTuning& tuning) {
  if (!std::isfinite(value) || span.count() <= 0) return {};
  weighted_sum_ += value * static_cast<double>(span.count());
  filled_ += span;
  // A block ends at the tick nearest its length, so that jitter does not add a tick to every other block.
  if (filled_ + span / 2 < horizon_) return {};
  const double mean = weighted_sum_ / static_cast<double>(filled_.count());
  weighted_sum_ = 0;
  filled_ = {};
  return blocks_.observe(mean, tuning);
}

}  // namespace jvmpulse
