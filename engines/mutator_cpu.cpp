#include "mutator_cpu.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {
namespace {

double seconds_gained(Nanos earlier, Nanos later) { return std::max(0.0, to_seconds(later - earlier)); }

MutatorUse with_interval(const MutatorUse& use, const PauseEdge& from, const PauseEdge& to, double cpus) {
  double capacity = cpus * to_seconds(to.at - from.at);
  double process = seconds_gained(from.user, to.user) + seconds_gained(from.system, to.system);
  // Coarse CPU clocks can show more than was on offer. Neither figure is trusted over the other.
  if (process > capacity) process = capacity = (process + capacity) / 2;
  const double machine = std::clamp(seconds_gained(from.machine_busy, to.machine_busy), process, capacity);
  const double weight =
      use.mean_capacity_seconds > 0 ? 1 - std::exp2(-capacity / use.mean_capacity_seconds) : 1;
  return {.machine_ratio = std::lerp(use.machine_ratio, machine / capacity, weight),
          .process_ratio = std::lerp(use.process_ratio, process / capacity, weight),
          .mean_capacity_seconds = (use.mean_capacity_seconds + capacity) / 2};
}

}  // namespace

void MutatorCpu::pause_end(const PauseEdge& edge) {
  anchor_ = edge;
  failed_ = false;
}

void MutatorCpu::pause_start(const PauseEdge& edge, double cpus) {
  const std::optional<PauseEdge> anchor = std::exchange(anchor_, std::nullopt);
  failed_ = !std::isfinite(cpus) || cpus <= 0;
  if (failed_ || !anchor || edge.at - anchor->at < std::chrono::microseconds(1)) return;
  use_ = with_interval(use_.value_or(MutatorUse{}), *anchor, edge, cpus);
}

void MutatorCpu::fail() {
  anchor_.reset();
  failed_ = true;
}

Status MutatorCpu::status() const {
  if (failed_) return Status::kFailed;
  return use_ ? Status::kOk : Status::kWarmingUp;
}

}  // namespace jvmpulse
