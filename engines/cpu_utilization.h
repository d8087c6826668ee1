#pragma once

#include <optional>

#include "durations.h"
#include "status.h"

namespace jvmpulse {

// Cumulative CPU times at one moment.
struct CpuReading {
  Nanos at{};
  Nanos machine_busy{};
  Nanos process{};
};

struct CpuUse {
  Nanos interval{};
  double machine_cores = 0;
  double process_cores = 0;
  double idle_cores = 0;
  double machine_ratio = 0;
  double process_ratio = 0;
  double idle_ratio = 0;
};

// The use between two readings on `cpus` CPUs; empty unless time moved on and no counter fell.
std::optional<CpuUse> cpu_use_between(const CpuReading& earlier, const CpuReading& later, int cpus);

// Machine and process CPU use between successive readings.
class CpuUtilization {
 public:
  static constexpr Nanos kDefaultMinInterval = std::chrono::milliseconds(100);

  // Readings closer together than `min_interval` are ignored; 0 accepts all.
  explicit CpuUtilization(Nanos min_interval = kDefaultMinInterval) : min_interval_(min_interval) {}

  // True if the reading gave a new result.
  bool read(const CpuReading& reading, int cpus);
  // The baseline survives, so the next good reading covers the gap.
  void fail() { failed_ = true; }

  Status status() const;
  // Empty unless the status is ok.
  std::optional<CpuUse> use() const { return failed_ ? std::nullopt : use_; }

 private:
  Nanos min_interval_;
  std::optional<CpuReading> baseline_;
  std::optional<CpuUse> use_;
  bool failed_ = false;
};

}  // namespace jvmpulse
