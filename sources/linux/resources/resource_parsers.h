#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// A file that holds one count or size, such as memory.max or pids.current. No limit gives infinity.
std::optional<double> parse_amount(std::string_view text);

struct MemoryStat {
  double anonymous = 0;
  double shared = 0;
  double file = 0;  // with the shared
  double inactive_file = 0;
  // What cannot be reclaimed. v1 does not tell that from cached directory entries, so there it is left at 0.
  double kernel = 0;
  std::optional<double> swap;   // v1 only
  std::optional<double> limit;  // v1 only: the least of all ancestors, visible or not
};
std::optional<MemoryStat> parse_memory_stat(std::string_view text, bool v2);

// From /proc/PID/status.
std::optional<ProcessMemory> parse_process_memory(std::string_view status);
// From /proc/PID/stat.
std::optional<double> parse_major_faults(std::string_view stat);
// From its status.
std::optional<unsigned> parse_real_uid(std::string_view status);
// The kernel lets root, and a process with CAP_SYS_ADMIN or CAP_SYS_RESOURCE, exceed RLIMIT_NPROC. To be or
// have these only within a user namespace does not count. `uid_map` is empty on a kernel without those.
bool is_exempt_from_nproc(std::string_view status, std::string_view uid_map);
// From /proc/loadavg: those of all pid namespaces.
std::optional<double> parse_machine_threads(std::string_view loadavg);

// The row of /proc/PID/limits that has this title. No limit gives infinity.
std::optional<double> parse_soft_limit(std::string_view limits, std::string_view title);

}  // namespace jvmpulse
