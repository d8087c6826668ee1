#pragma once

#include <optional>

#include "collectors/state_archive.h"
#include "model/resource_figures.h"
#include "predictors/growth_trend.h"

namespace jvmpulse {

// When a JVM's own growth uses up the machine's memory. The share in use is the machine's, whoever holds it;
// a forecast is given only to a JVM that causes it, and whose container's limit does not come first.
class MachineOutlook {
 public:
  void add_to(ResourceFigures& resources, const MemoryFigures& memory, const MachineMemory& machine,
              double now);
  void keep(StateArchive& archive) {
    archive(measured_outside_, estimated_outside_, outside_, whole_, machine_, heap_may_move_, heap_moved_);
  }

 private:
  std::optional<double> outside_heap(const MemoryFigures& memory, double held);
  bool is_the_cause(const Exhaustion& own, const MachineMemory& machine, double now);

  struct Previous {
    double held = 0;
    MemoryFigures::Heap heap;
  };

  // A measurement and an estimate differ, so they share no trend.
  GrowthTrend measured_outside_;
  GrowthTrend estimated_outside_;
  double outside_ = 0;  // at their newest point
  GrowthTrend whole_;
  GrowthTrend machine_;
  std::optional<Previous> previous_;
  double heap_may_move_ = 0;
  double heap_moved_ = 0;
};

}  // namespace jvmpulse
