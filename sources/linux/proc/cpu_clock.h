#pragma once

#include <ctime>
#include <mutex>
#include <optional>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The exact CPU time of all of a process's threads, past and present. The kernel walks every thread to add it
// up, so the two sources that need it share one reading.
class CpuClock {
 public:
  struct Reading {
    std::chrono::nanoseconds at;
    std::chrono::nanoseconds cpu;
  };

  // Empty under another namespace's procfs, and once the process has gone.
  std::optional<Reading> read(const Process& process);
  // The reading that read() made since the last call, or else a new one.
  std::optional<Reading> take_or_read(const Process& process);
  // A reading that is shared with nobody.
  std::optional<Reading> peek(const Process& process);

 private:
  std::optional<Reading> ask_kernel(const Process& process);

  std::mutex mutex_;
  std::optional<clockid_t> id_;
  std::optional<Reading> untaken_;
};

}  // namespace jvmpulse
