#pragma once

#include "sources/linux/proc/cpu_readings.h"
#include "sources/linux/proc/held_files.h"

namespace jvmpulse {

// The machine's memory and CPU times. The kernel's times are not monotonic: iowait steps back, idle falls
// when a CPU goes offline, and steal leaps when a guest migrates. So only the believable steps are added up.
class MachineSource {
 public:
  explicit MachineSource(std::shared_ptr<const Host> host) : host_(std::move(host)), files_(host_) {}

  Result<MachineReading> read();

 private:
  void advance(const MachineReading& raw);
  Result<MachineMemory> read_memory();

  std::shared_ptr<const Host> host_;
  PolledFiles files_;
  std::optional<MachineReading> previous_raw_;
  MachineStat steadied_;
};

}  // namespace jvmpulse
