#include "tracked_bound.h"

#include <algorithm>

#include "predictor.h"

namespace jvmpulse {
namespace {

constexpr double kWidthStep = 0.3;
// Keeps the bound off the mean when a series has been constant for a while.
constexpr double kShareOfMean = 0.1;

}  // namespace

double TrackedBound::bound(const DecayingSequence& sequence) const {
  const double mean = sequence.decayed_mean();
  return mean + width_ * (Predictor::spread(sequence) + kShareOfMean * mean);
}

void TrackedBound::learn(bool exceeded, double coverage) {
  width_ = std::max(0.0, width_ + kWidthStep * (exceeded ? coverage : coverage - 1));
}

}  // namespace jvmpulse
