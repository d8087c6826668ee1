#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/result.h"
#include "sources/linux/proc/proc_parsers.h"

namespace jvmpulse {

// Each reading bears its own time: under a tight quota, much of a second can pass between two reads.

struct MachineReading {
  std::chrono::nanoseconds at{};
  MachineStat cpu;  // steadied: no counter falls, and none leaps
  std::optional<Pressure> pressure;
  Result<MachineMemory> memory;
};

// A shorter step, as after a reading off the beat, is too short for a rate: it would make a peak of nothing.
inline constexpr std::chrono::milliseconds kShortestBeat{450};

struct CpuBeat {
  std::chrono::nanoseconds at{};
  std::chrono::nanoseconds cpu{};
};

struct ProcessReading {
  std::chrono::nanoseconds at{};
  std::chrono::nanoseconds user{};  // with system, within 20 ms of cpu
  std::chrono::nanoseconds system{};
  std::chrono::nanoseconds cpu{};  // exact where the CPU clock can be read, else user plus system
  std::int64_t resident_bytes = 0;
  int threads = 0;
  std::int64_t virtual_bytes = 0;
  std::vector<CpuBeat> beats;  // that were only probed since the reading before, oldest first
};

}  // namespace jvmpulse
