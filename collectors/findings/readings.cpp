#include "collectors/findings/readings.h"

#include <algorithm>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {

std::optional<double> sum_of(const Report& report, const Metric& metric, std::string_view first_label) {
  std::optional<double> sum;
  for (const Sample* sample : report.samples_of(metric)) {
    if (first_label.empty() || sample->labels[0] == first_label) sum = sum.value_or(0) + sample->value;
  }
  return sum;
}

std::optional<double> usable_cpus(const Report& report) {
  const auto affinity = report.value(kCpuLimit, {"affinity"});
  const auto cpuset = report.value(kCpuLimit, {"cpuset"});
  return affinity && cpuset ? std::min(affinity, cpuset) : std::max(affinity, cpuset);
}

// Not every log names their number, and HotSpot varies it from pause to pause; its pool only grows.
std::optional<double> gc_workers(const Report& report) {
  return std::max(report.value(kGcWorkers), report.value(kThreads, {"gc", "GC Thread"}));
}

double parallel_gc_workers(const Report& report) {
  const double workers = gc_workers(report).value_or(1);
  return std::max(1.0, std::min(workers, usable_cpus(report).value_or(workers)));
}

}  // namespace jvmpulse
