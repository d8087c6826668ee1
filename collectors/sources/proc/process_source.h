#pragma once

#include "collectors/sources/proc/cpu_clock.h"
#include "collectors/sources/proc/readings.h"

namespace jvmpulse {

// A process's CPU time and memory. kProcessGone tells that its life is over.
class ProcessSource {
 public:
  explicit ProcessSource(std::shared_ptr<const Process> process,
                         std::shared_ptr<CpuClock> clock = std::make_shared<CpuClock>())
      : process_(std::move(process)), clock_(std::move(clock)), files_(process_->host) {}

  Result<ProcessReading> read();

 private:
  std::shared_ptr<const Process> process_;
  std::shared_ptr<CpuClock> clock_;
  PolledFiles files_;
};

}  // namespace jvmpulse
