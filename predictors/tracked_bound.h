#pragma once

#include "decaying_sequence.h"

namespace jvmpulse {

// An upper bound for a sequence's next sample that learns its own width: each miss widens it and each hit
// narrows it, in the proportion that makes the long-run share of hits equal `coverage`.
class TrackedBound {
 public:
  double bound(const DecayingSequence& sequence) const;
  void learn(bool exceeded, double coverage);

  // Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(width_);
  }

 private:
  double width_ = 1.5;
};

}  // namespace jvmpulse
