#include "cpu_utilization.h"

#include <algorithm>

namespace jvmpulse {

std::optional<CpuUse> cpu_use_between(const CpuReading& earlier, const CpuReading& later, int cpus) {
  if (cpus <= 0 || later.at <= earlier.at) return std::nullopt;
  if (later.machine_busy < earlier.machine_busy || later.process < earlier.process) return std::nullopt;
  CpuUse use{.interval = later.at - earlier.at};
  use.machine_cores = ratio_of(later.machine_busy - earlier.machine_busy, use.interval);
  use.process_cores = ratio_of(later.process - earlier.process, use.interval);
  use.idle_cores = std::max(0.0, cpus - use.machine_cores);
  use.machine_ratio = std::min(1.0, use.machine_cores / cpus);
  use.process_ratio = std::min(1.0, use.process_cores / cpus);
  use.idle_ratio = 1 - use.machine_ratio;
  return use;
}

bool CpuUtilization::read(const CpuReading& reading, int cpus) {
  failed_ = cpus <= 0;
  if (failed_) return false;
  if (baseline_ && min_interval_ > Nanos::zero() && reading.at - baseline_->at < min_interval_) return false;
  const bool time_passed = baseline_ && reading.at > baseline_->at;
  if (time_passed) use_ = cpu_use_between(*baseline_, reading, cpus);
  baseline_ = reading;
  return time_passed && use_;
}

Status CpuUtilization::status() const {
  if (failed_) return Status::kFailed;
  return use_ ? Status::kOk : Status::kWarmingUp;
}

}  // namespace jvmpulse
