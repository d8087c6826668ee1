#pragma once

#include <cstddef>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// How many file descriptors a process has open. From Linux 6.2 the kernel gives the count as the size of
// /proc/PID/fd. Before that the folder must be listed, which is done the more seldom the longer it is.
class DescriptorCounter {
 public:
  static constexpr std::size_t kListedPerTick = 500;
  static constexpr std::size_t kMostTicksBetweenListings = 30;

  // Call once a tick.
  Result<double> count(const Process& process);

 private:
  std::optional<bool> is_on_procfs_;
  Result<double> listed_;
  std::size_t ticks_to_skip_ = 0;
};

}  // namespace jvmpulse
