#include "exporter/views/memory/memory_report.h"

#include "model/figures.h"

namespace jvmpulse {

MemoryReport memory_report_of(const TargetIdentity& target, const Figures& figures, Nanos now,
                              Nanos wall_time) {
  return {.target = target,
          .now = now,
          .wall_time = wall_time,
          .resident = figures.native.latest,
          .trace = figures.leaks.trace,
          .earlier_resident = figures.native.earlier};
}

}  // namespace jvmpulse
