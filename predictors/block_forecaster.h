#pragma once

#include <chrono>

#include "forecaster.h"

namespace jvmpulse {

// Forecasts the mean of a rate over the next `horizon`, from its means over past blocks of that length.
class BlockForecaster {
 public:
  explicit BlockForecaster(std::chrono::nanoseconds horizon) : horizon_(horizon) {}

  // The rate was `value` for `span`. Returns what this added to the score.
  ForecastScore observe(double value, std::chrono::nanoseconds span, const ForecastTuning& tuning = {});
  const Forecaster& blocks() const { return blocks_; }

  // Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(filled_, weighted_sum_, blocks_);
    archive.require(filled_.count() >= 0 && filled_ <= horizon_);
  }

 private:
  std::chrono::nanoseconds horizon_;
  std::chrono::nanoseconds filled_{};
  double weighted_sum_ = 0;
  Forecaster blocks_;
};

}  // namespace jvmpulse
