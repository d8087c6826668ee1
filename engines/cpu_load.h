#pragma once

#include <optional>

#include "durations.h"
#include "status.h"

namespace jvmpulse {

// A 0..1 load for callers that ask at arbitrary moments, as Java's getCpuLoad and getProcessCpuLoad answer.
// Two anchors are kept, so that a caller who asks again at once is measured against the older one.
// Use one instance for the machine or for a process, not both.
class CpuLoad {
 public:
  static constexpr Nanos kDefaultMinGap = std::chrono::milliseconds(10);

  explicit CpuLoad(Nanos min_gap = kDefaultMinGap) : min_gap_(min_gap) {}

  // Busy over busy plus idle time. Empty while warming up.
  std::optional<double> read_machine(Nanos at, Nanos busy, Nanos idle);
  // CPU time over what `cpus` CPUs could give. Empty while warming up.
  std::optional<double> read_process(Nanos at, Nanos cpu, int cpus);
  void fail() { status_ = Status::kFailed; }

  Status status() const { return status_; }

 private:
  struct Reading {
    Nanos at{};
    Nanos busy{};
    Nanos idle{};
    std::optional<int> process_cpus;
  };

  static std::optional<double> load_between(const Reading& anchor, const Reading& reading);
  std::optional<double> read(const Reading& reading);
  std::optional<double> measure(const Reading& reading);

  Nanos min_gap_;
  bool anchored_ = false;
  Reading older_;
  Reading newer_;
  Status status_ = Status::kWarmingUp;
};

}  // namespace jvmpulse
