#pragma once

#include <cstdint>
#include <optional>

#include "decaying_sequence.h"
#include "predictor.h"
#include "tracked_bound.h"

namespace jvmpulse {

struct ForecastTuning {
  double alpha = DecayingSequence::kDefaultAlpha;
  double sigma = Predictor::kDefaultSigma;
  double coverage = 0.95;
};

// Three estimates of a series' next sample; each is empty while unknown.
struct Forecast {
  std::optional<double> expected;  // the decaying average
  std::optional<double> planning;  // G1's formula
  std::optional<double> upper;     // the tracked bound
};

// How often `upper` was tried against a sample, and how often the sample passed it.
struct ForecastScore {
  std::uint64_t scored = 0;
  std::uint64_t exceeded = 0;

  ForecastScore& operator+=(const ForecastScore& other);
};

// Forecasts one series of non-negative values and scores itself. The tuning comes with each call, so that it
// can change without loss of history.
class Forecaster {
 public:
  static constexpr std::uint64_t kSamplesBeforeBound = 20;

  // Returns what this sample added to the score. A sample that is not finite is ignored.
  ForecastScore observe(double sample, const ForecastTuning& tuning = {});
  Forecast forecast(const ForecastTuning& tuning = {}) const;
  const ForecastScore& score() const { return score_; }
  std::uint64_t samples() const { return samples_; }

  // Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(sequence_, bound_, score_.scored, score_.exceeded, samples_);
  }

 private:
  DecayingSequence sequence_;
  TrackedBound bound_;
  ForecastScore score_;
  std::uint64_t samples_ = 0;
};

}  // namespace jvmpulse
