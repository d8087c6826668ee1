#pragma once

#include "collectors/state_archive.h"
#include "model/resource_figures.h"
#include "predictors/growth_trend.h"

namespace jvmpulse {

// When a container's memory reaches its limit, or memory.high. The heap's share counts as growth only if a
// full heap would not fit: otherwise it ends at the heap's own maximum.
class ContainerOutlook {
 public:
  // Adds nothing where the container has no limit.
  void add_to(ResourceFigures& resources, const MemoryFigures& memory, double now);
  void keep(StateArchive& archive) { archive(measured_outside_, estimated_outside_, whole_, heap_); }

 private:
  // What is not heap. A measurement and an estimate differ, so they share no trend.
  GrowthTrend measured_outside_;
  GrowthTrend estimated_outside_;
  double heap_ = 0;  // at their newest point
  GrowthTrend whole_;
};

}  // namespace jvmpulse
