#pragma once

#include <cstdint>
#include <optional>

#include "decaying_sequence.h"

namespace jvmpulse {

// One prediction, in the forms that its users need.
struct Prediction {
  double raw = 0;

  double non_negative() const;
  // Limited to 0..1, for ratios.
  double unit() const;
  // Rounded down, for counts.
  std::int64_t whole() const;
};

// G1's deliberately high estimate of a sequence's next sample: the decayed mean plus `sigma` spreads.
// It is a planning figure, not a bound: at the default sigma about three samples in ten exceed it.
class Predictor {
 public:
  static constexpr double kDefaultSigma = 0.5;

  Predictor() = default;
  explicit Predictor(double sigma) : sigma_(sigma) {}

  Prediction predict(const DecayingSequence& sequence) const;
  // The decayed deviation, widened while the sequence has fewer than five samples.
  static double spread(const DecayingSequence& sequence);

 private:
  double sigma_ = kDefaultSigma;
};

enum class Phase { kYoung, kMixed };

// A series kept apart for young and mixed pauses. The young one stands in until the mixed has three samples.
class PhasedSequence {
 public:
  PhasedSequence() = default;
  // The prior is an ordinary first sample of the young sequence.
  explicit PhasedSequence(std::optional<double> prior);

  bool add(Phase phase, double sample);
  // The sequence from which to predict for `phase`.
  const DecayingSequence& basis(Phase phase) const;

 private:
  DecayingSequence young_;
  DecayingSequence mixed_;
};

}  // namespace jvmpulse
