#pragma once

#include "collectors/sizing/daily_peak.h"
#include "model/figures.h"

namespace jvmpulse {

// Advises a CPU request and limit, from the busiest ten minutes of the last day.
class CpuSizer {
 public:
  // Only once the load has been watched for long enough that one odd second is not remembered for a day.
  void update(const CpuDemandFigures& demand, Nanos now);
  // Whether it has done more than an idle JVM does, for a while or in bursts.
  bool has_worked() const { return busy_.value() >= 0.01 || burst_.value() >= 0.5; }
  AdvisedSize request(const Figures& figures) const;
  AdvisedSize limit(const Figures& figures) const;

 private:
  DailyPeak busy_;
  DailyPeak burst_;
  DailyPeak held_back_;  // 1 if it was
};

}  // namespace jvmpulse
