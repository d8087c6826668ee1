#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/result.h"
#include "sources/linux/proc/proc_parsers.h"

namespace jvmpulse {

// Sizes are in bytes.

// From /proc/PID/status.
struct ProcessMemory {
  double anonymous = 0;  // resident
  double swapped = 0;
  std::optional<double> major_faults;  // so far; from its stat, which is read only while some is swapped
  double file = 0;                     // resident pages of files
  double shared = 0;                   // resident shared memory, and pages of files in tmpfs
  double huge_pages = 0;               // from hugetlbfs, which are in none of the others

  double resident() const { return anonymous + file + shared; }
};

// The cgroup with the least memory limit among the process's own and its ancestors; its own if none has one.
struct CgroupMemory {
  double working_set = 0;  // all that is charged to it, less inactive file pages
  double anonymous = 0;
  double shared = 0;         // with files in tmpfs
  double page_cache = 0;     // without the shared
  double unreclaimable = 0;  // anonymous and shared memory, and on v2 what the kernel cannot give back
  std::optional<double> limit;
  std::optional<double> high;  // memory.high, if below the limit: past it the kernel stalls the cgroup
  std::optional<double> swap;
  std::optional<Pressure> pressure;
  std::optional<std::int64_t> oom_kills;

  // The most that it can hold and still run.
  std::optional<double> ceiling() const { return high ? high : limit; }
};

// Something that is counted against a limit.
struct Allowance {
  double used = 0;
  std::optional<double> limit;  // empty if there is none
};

// One that is not counted at every tick.
struct DatedAllowance : Allowance {
  std::chrono::nanoseconds at{};
};

// Threads against the limit that leaves the least room.
struct ThreadAllowance : Allowance {
  enum class Limit { kPidsMax, kRlimitNproc };
  Limit kind = Limit::kRlimitNproc;
  // The user's threads in processes that cannot be seen may have used up RLIMIT_NPROC.
  bool may_be_used_up_unseen = false;
};

// What a process holds of all that the kernel rations.
struct ResourceReading {
  std::chrono::nanoseconds at{};
  std::optional<ProcessMemory> process;
  Result<std::optional<CgroupMemory>> cgroup;  // empty where no cgroup but the machine's counts its memory
  Result<Allowance> file_descriptors;
  std::optional<ThreadAllowance> threads;
  Result<DatedAllowance> mappings;  // against vm.max_map_count
};

}  // namespace jvmpulse
