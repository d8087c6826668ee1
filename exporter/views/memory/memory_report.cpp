#include "exporter/views/memory/memory_report.h"

#include <chrono>

#include "base/clock.h"
#include "exporter/sampling/memory_reader.h"
#include "model/figures.h"

namespace jvmpulse {

MemoryReport memory_report_of(const TargetIdentity& target, const Figures& figures, Nanos now,
                              Nanos wall_time) {
  return {.target = target,
          .now = now,
          .wall_time = wall_time,
          .resident = figures.native.latest,
          .trace = figures.leaks.trace,
          .earlier_resident = figures.native.earlier,
          .earlier_trace = figures.leaks.earlier};
}

Result<MemoryReport> take_memory_report(const TargetIdentity& target, const TargetMemoryReader& reader,
                                        std::optional<Nanos> duration) {
  const Nanos began = steady_now();
  MemoryReport report{.target = target};
  TakenMemory taken = reader.take();
  if (duration && (taken.resident || taken.trace)) {
    report.earlier_resident = taken.resident.optional().value_or(nullptr);
    report.earlier_trace = taken.trace.optional().value_or(nullptr);
    if (const auto problem = reader.wait_until(began + *duration)) return *problem;
    taken = reader.take();
  }
  if (!taken.resident && !taken.trace) return taken.resident.problem();
  report.now = steady_now();
  report.wall_time = wall_now();
  report.resident = taken.resident;
  report.trace = taken.trace;
  return report;
}

}  // namespace jvmpulse
