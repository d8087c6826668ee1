#pragma once

#include "engines/durations.h"

namespace jvmpulse {

// malloc keeps what a trace, a report or a crowd of clients has freed, unless it is told to give that back.
// It would also give back the pages that each tick uses, so it is told often only after a peak.
class HeapTrimmer {
 public:
  void trim_if_due(Nanos now);

 private:
  Nanos looked_at_{};
  Nanos trimmed_at_{};
  Nanos peak_at_{};
  long page_faults_ = 0;
};

}  // namespace jvmpulse
