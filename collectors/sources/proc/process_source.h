#pragma once

#include "collectors/sources/proc/process.h"
#include "collectors/sources/proc/readings.h"

namespace jvmpulse {

// A process's CPU time and memory. kProcessGone tells that its life is over.
class ProcessSource {
 public:
  explicit ProcessSource(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  Result<ProcessReading> read();

 private:
  std::shared_ptr<const Process> process_;
};

}  // namespace jvmpulse
