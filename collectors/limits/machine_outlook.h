#pragma once

#include <optional>

#include "model/resource_figures.h"
#include "predictors/growth_trend.h"

namespace jvmpulse {

// When a JVM's own growth uses up the machine's memory. The share in use is the machine's, whoever holds it;
// a forecast is given only to a JVM that causes it, and whose container's limit does not come first.
class MachineOutlook {
 public:
  void add_to(ResourceFigures& resources, const MemoryFigures& memory, const MachineMemory& machine,
              double now);

 private:
  std::optional<double> outside_heap(const MemoryFigures& memory, double held);
  bool is_the_cause(const Exhaustion& own, const MachineMemory& machine, double now);

  struct Previous {
    double held = 0;
    MemoryFigures::Heap heap;
  };

  GrowthTrend outside_heap_;
  GrowthTrend whole_;
  GrowthTrend machine_;
  std::optional<Previous> previous_;
  double heap_may_move_ = 0;
  double heap_moved_ = 0;
};

}  // namespace jvmpulse
