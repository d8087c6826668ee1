#pragma once

#include "collectors/sizing/daily_peak.h"
#include "model/figures.h"

namespace jvmpulse {

// Advises a CPU request and limit, from the busiest ten minutes of the last day.
class CpuSizer {
 public:
  void update(const Figures& figures, Nanos now);
  AdvisedSize request(const Figures& figures) const;
  AdvisedSize limit(const Figures& figures) const;

 private:
  DailyPeak busy_;
  DailyPeak burst_;
  DailyPeak held_back_;  // 1 if it was
};

}  // namespace jvmpulse
