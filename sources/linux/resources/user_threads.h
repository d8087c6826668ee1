#pragma once

#include <chrono>
#include <optional>

#include "sources/linux/proc/process.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// RLIMIT_NPROC counts the threads of all of a user's processes. Those of the others take a look at every
// process, so they are counted seldom, and only where the machine has enough threads to matter.
class UserThreads {
 public:
  ThreadAllowance count(const Process& process, unsigned uid, double own_threads, double limit);

 private:
  void count_others(const Process& process, unsigned uid, double own_threads, double limit);

  std::chrono::nanoseconds due_ = std::chrono::nanoseconds::min();
  double others_ = 0;
  double hidden_ = 0;  // of any user, in processes that our procfs does not show
};

}  // namespace jvmpulse
