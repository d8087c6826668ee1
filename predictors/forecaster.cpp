#include "forecaster.h"

#include <cmath>

namespace jvmpulse {

ForecastScore& ForecastScore::operator+=(const ForecastScore& other) {
  scored += other.scored;
  exceeded += other.exceeded;
  return *this;
}

ForecastScore Forecaster::observe(double sample, const ForecastTuning& tuning) {
  if (!std::isfinite(sample)) return {};
  ForecastScore outcome;
  if (samples_ > 0) {
    const bool exceeded = sample > bound_.bound(sequence_);
    // A run of zeros says nothing about the width, and would wear it down to nothing.
    if (sample > 0 || sequence_.max() > 0) bound_.learn(exceeded, tuning.coverage);
    if (samples_ >= kSamplesBeforeBound) outcome = {.scored = 1, .exceeded = exceeded ? 1U : 0U};
  }
  sequence_.set_alpha(tuning.alpha);
  sequence_.add(sample);
  ++samples_;
  score_ += outcome;
  return outcome;
}

Forecast Forecaster::forecast(const ForecastTuning& tuning) const {
  if (samples_ == 0) return {};
  Forecast forecast{.expected = sequence_.decayed_mean(),
                    .planning = Predictor(tuning.sigma).predict(sequence_).non_negative()};
  if (samples_ >= kSamplesBeforeBound) forecast.upper = bound_.bound(sequence_);
  return forecast;
}

}  // namespace jvmpulse
