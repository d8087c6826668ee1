#include "cpu_load.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

std::optional<double> CpuLoad::read_machine(Nanos at, Nanos busy, Nanos idle) {
  return read({.at = at, .busy = busy, .idle = idle});
}

std::optional<double> CpuLoad::read_process(Nanos at, Nanos cpu, int cpus) {
  return read({.at = at, .busy = cpu, .process_cpus = cpus});
}

std::optional<double> CpuLoad::load_between(const Reading& anchor, const Reading& reading) {
  const Nanos busy = reading.busy - anchor.busy;
  const Nanos capacity = reading.process_cpus ? *reading.process_cpus * (reading.at - anchor.at)
                                              : busy + reading.idle - anchor.idle;
  if (busy < Nanos::zero() || capacity <= Nanos::zero()) return std::nullopt;
  return std::min(1.0, ratio_of(busy, capacity));
}

std::optional<double> CpuLoad::read(const Reading& reading) {
  const auto load = measure(reading);
  status_ = load ? Status::kOk : Status::kWarmingUp;
  return load;
}

std::optional<double> CpuLoad::measure(const Reading& reading) {
  if (!std::exchange(anchored_, true)) {
    older_ = newer_ = reading;
    return std::nullopt;
  }
  if (reading.at - newer_.at >= min_gap_) {
    const Reading anchor = std::exchange(newer_, reading);
    if (const auto load = load_between(anchor, reading)) {
      older_ = anchor;
      return load;
    }
  }
  if (reading.at - older_.at >= min_gap_) {
    if (const auto load = load_between(older_, reading)) return load;
    older_ = reading;
  }
  return std::nullopt;
}

}  // namespace jvmpulse
