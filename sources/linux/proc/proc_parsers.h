#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

// Pure parsers of the kernel's text files. Each gives nothing for text that is not what it expects.

// The unit of times in procfs. It is 1/100 s on every architecture that runs a JVM.
using ClockTicks = std::chrono::duration<std::int64_t, std::centi>;

// /proc/PID/stat and /proc/PID/task/TID/stat.
struct TaskStat {
  std::string comm;  // as the kernel has it: any bytes
  char state = 0;
  bool kernel_thread = false;
  std::chrono::nanoseconds user{};
  std::chrono::nanoseconds system{};
  int threads = 0;
  ClockTicks started{};  // since boot; with the id, this identifies the task
  std::int64_t resident_pages = 0;
  std::int64_t virtual_bytes = 0;

  // A process whose first thread has ended reads as a zombie while its others run on.
  bool ended() const { return (state == 'Z' || state == 'X') && threads <= 1; }
};
std::optional<TaskStat> parse_task_stat(std::string_view text);
// The same from the file `status` beside it, which lacks the three times.
std::optional<TaskStat> parse_task_status(std::string_view text, std::int64_t page_size);

// /proc/PID/task/TID/schedstat.
struct SchedStat {
  std::chrono::nanoseconds run{};
  std::chrono::nanoseconds runqueue{};

  bool operator==(const SchedStat&) const = default;
};
std::optional<SchedStat> parse_schedstat(std::string_view text);

// /proc/stat.
struct MachineStat {
  std::chrono::nanoseconds busy{};  // user, nice, system, irq and softirq
  std::chrono::nanoseconds idle{};  // idle and iowait
  std::chrono::nanoseconds steal{};
  int online_cpus = 0;
};
std::optional<MachineStat> parse_machine_stat(std::string_view text);

// /proc/meminfo, in bytes. Swap is included: the kernel kills only when that is full too.
struct MachineMemory {
  double total = 0;
  double available = 0;
};
std::optional<MachineMemory> parse_machine_memory(std::string_view text);

// In bytes, a line such as "VmSize:  1024 kB" of a status file or of /proc/meminfo.
std::optional<double> parse_kibibytes(std::string_view text, std::string_view key);

// /proc/pressure/cpu and a cgroup's cpu.pressure: how long some task, and all tasks, waited for a CPU.
struct Pressure {
  std::chrono::nanoseconds some{};
  std::optional<std::chrono::nanoseconds> full;
};
std::optional<Pressure> parse_pressure(std::string_view text);

// How many CPUs a list such as "0-3,8" names.
std::optional<int> count_cpu_list(std::string_view text);

// The cores that PowerVM grants a capped partition, from /proc/ppc64/lparcfg.
std::optional<double> parse_partition_cores(std::string_view text);

// A counter of `Unit`s. One too large to add to a few others in nanoseconds is refused.
template <typename Unit>
std::optional<std::chrono::nanoseconds> parse_time_counter(std::string_view text);

}  // namespace jvmpulse
