#pragma once

#include <array>
#include <optional>

#include "collectors/gc/seen_pauses.h"
#include "collectors/sizing/recent_peak.h"
#include "model/figures.h"

namespace jvmpulse {

// What a service's load has taken, in bytes.
struct MemoryPeaks {
  void add(const MemoryPeaks& other);
  void expire(PeakTime time);
  template <typename Archive>
  void keep(Archive& archive) {
    for (const auto peak : kAll) archive(this->*peak);
  }

  RecentPeak live;        // what collections of old objects left
  RecentPeak garbage;     // what they freed beyond a young collection
  RecentPeak unproven;    // what earlier processes held that no collection had looked at
  RecentPeak allocation;  // a second
  RecentPeak outside_heap;
  // The largest that were too small.
  RecentPeak failed_heap;
  RecentPeak failed_limit;

  static constexpr std::array kAll{&MemoryPeaks::live,         &MemoryPeaks::garbage,
                                   &MemoryPeaks::unproven,     &MemoryPeaks::allocation,
                                   &MemoryPeaks::outside_heap, &MemoryPeaks::failed_heap,
                                   &MemoryPeaks::failed_limit};
};

// Advises a heap, and a memory limit that fits it, from the peaks of the window.
class MemorySizer {
 public:
  void update(const Figures& figures, PeakTime time);
  AdvisedSize heap(const Figures& figures) const;
  AdvisedSize memory_limit(const Figures& figures, const AdvisedSize& heap) const;

  // For the service's next process. What a leak took says nothing of what the load needs.
  MemoryPeaks to_pass_on() const;
  void inherit(const MemoryPeaks& earlier);

  template <typename Archive>
  void keep(Archive& archive) {
    archive(peaks_, inherited_, after_young_, after_mixed_, used_, time_.now, time_.window, heap_leaks_,
            leaks_outside_heap_, seen_pauses_);
  }

 private:
  void follow(const GcPause& pause, bool is_concurrent);
  void note_failures(const Figures& figures);
  std::optional<double> unproven() const;
  AdvisedSize heap_for_the_load(const Figures& figures) const;

  MemoryPeaks peaks_;  // with those that were inherited
  MemoryPeaks inherited_;
  // In bytes.
  std::optional<double> after_young_;
  std::optional<double> after_mixed_;  // while a run of mixed pauses lasts
  RecentPeak used_;
  std::optional<double> allocated_;
  Nanos allocated_at_{};
  PeakTime time_;
  bool heap_leaks_ = false;
  bool leaks_outside_heap_ = false;
  SeenPauses seen_pauses_;
};

}  // namespace jvmpulse
