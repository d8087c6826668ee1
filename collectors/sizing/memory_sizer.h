#pragma once

#include <optional>

#include "collectors/sizing/daily_peak.h"
#include "model/figures.h"

namespace jvmpulse {

// Advises a heap, and a memory limit that fits it, from the peaks of the last day.
class MemorySizer {
 public:
  void update(const Figures& figures, Nanos now);
  AdvisedSize heap(const Figures& figures) const;
  AdvisedSize memory_limit(const Figures& figures, const AdvisedSize& heap) const;

 private:
  void follow(const GcPause& pause, bool is_concurrent, Nanos now);
  void note_failures(const Figures& figures, Nanos now);
  AdvisedSize heap_for_the_load(const Figures& figures) const;

  // All in bytes.
  DailyPeak live_;     // what collections of old objects left
  DailyPeak garbage_;  // what they freed beyond a young collection
  std::optional<double> after_young_;
  std::optional<double> after_mixed_;  // while a run of mixed pauses lasts
  DailyPeak used_;
  DailyPeak allocation_;  // a second
  std::optional<double> allocated_;
  Nanos allocated_at_{};
  DailyPeak outside_heap_;
  // The largest that were too small, in this life or in the hour before it.
  DailyPeak failed_heap_;
  DailyPeak failed_limit_;
};

}  // namespace jvmpulse
