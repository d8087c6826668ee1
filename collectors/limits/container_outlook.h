#pragma once

#include "model/resource_figures.h"
#include "predictors/growth_trend.h"

namespace jvmpulse {

// When a container's memory reaches its limit, or memory.high. The heap's share counts as growth only if a
// full heap would not fit: otherwise it ends at the heap's own maximum.
class ContainerOutlook {
 public:
  // Adds nothing where the container has no limit.
  void add_to(ResourceFigures& resources, const MemoryFigures& memory, double now);

 private:
  GrowthTrend outside_heap_;
  GrowthTrend whole_;
};

}  // namespace jvmpulse
