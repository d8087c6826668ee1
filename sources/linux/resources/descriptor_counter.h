#pragma once

#include <chrono>
#include <cstddef>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// How many file descriptors a process has open. From Linux 6.2 the kernel gives the count as the size of
// /proc/PID/fd. Before that the folder must be listed, which is done the more seldom the longer it is.
class DescriptorCounter {
 public:
  static constexpr std::size_t kListedPerSecond = 500;
  static constexpr std::chrono::seconds kLongestWait{30};

  Result<double> count(const Process& process, std::chrono::nanoseconds now);

 private:
  std::optional<bool> is_on_procfs_;
  Result<double> listed_;
  std::chrono::nanoseconds due_ = std::chrono::nanoseconds::min();
};

}  // namespace jvmpulse
