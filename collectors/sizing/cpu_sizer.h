#pragma once

#include "collectors/sizing/recent_peak.h"
#include "model/figures.h"

namespace jvmpulse {

// Advises a CPU request and limit, from the busiest ten minutes of the window.
class CpuSizer {
 public:
  // At each tick. The demand counts only once the load has been watched for long enough that one odd second
  // is not remembered for days.
  void update(const Figures& figures, bool counts, PeakTime time);
  // What an earlier process of the service has shown.
  void add(const CpuSizer& earlier);

  // Whether it has done more than an idle JVM does, for a while or in bursts.
  bool has_worked() const { return busy_.value() >= 0.01 || burst_.value() >= 0.5; }
  bool has_seen_load() const { return has_seen_load_; }
  AdvisedSize request(const Figures& figures) const;
  AdvisedSize limit(const Figures& figures) const;

  template <typename Archive>
  void keep(Archive& archive) {
    archive(busy_, burst_, held_back_under_, has_seen_load_);
  }

 private:
  bool was_held_back(const CpuLimitFigures& limits) const;

  RecentPeak busy_;
  RecentPeak burst_;
  RecentPeak held_back_under_;  // the quota
  bool has_seen_load_ = false;  // of this process
};

}  // namespace jvmpulse
