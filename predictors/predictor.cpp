#include "predictor.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

constexpr double kSamplesToTrustVariance = 5;
constexpr std::size_t kSamplesToTrustMixed = 3;
constexpr double kLargestWhole = 9e18;

}  // namespace

double Prediction::non_negative() const { return std::max(raw, 0.0); }

double Prediction::unit() const { return std::clamp(raw, 0.0, 1.0); }

std::int64_t Prediction::whole() const {
  return static_cast<std::int64_t>(std::min(kLargestWhole, non_negative()));
}

double Predictor::spread(const DecayingSequence& sequence) {
  const double deviation = std::sqrt(sequence.decayed_variance());
  const double missing = kSamplesToTrustVariance - static_cast<double>(sequence.count());
  return missing > 0 ? std::max(deviation, sequence.decayed_mean() * missing / 2) : deviation;
}

Prediction Predictor::predict(const DecayingSequence& sequence) const {
  return {sequence.decayed_mean() + sigma_ * spread(sequence)};
}

PhasedSequence::PhasedSequence(std::optional<double> prior) {
  if (prior) young_.add(*prior);
}

bool PhasedSequence::add(Phase phase, double sample) {
  return (phase == Phase::kMixed ? mixed_ : young_).add(sample);
}

const DecayingSequence& PhasedSequence::basis(Phase phase) const {
  return phase == Phase::kMixed && mixed_.count() >= kSamplesToTrustMixed ? mixed_ : young_;
}

}  // namespace jvmpulse
