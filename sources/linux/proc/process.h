#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sources/linux/cgroup/cgroup_parsers.h"
#include "sources/linux/proc/held_files.h"
#include "sources/linux/proc/proc_parsers.h"

namespace jvmpulse {

enum class Vm { kNone, kUnknown, kHotSpot, kOpenJ9 };

// One life of one process. It never changes once discovered, so its sources share it across threads.
struct Process {
  // A quiet look causes no line in AppArmor's log: `directory` withholds all that it guards, and `started` is
  // not read. Where CPU times cannot be had that way, the look is a full one.
  enum class Look { kFull, kQuiet };
  // `vm` and `is_native_image` are left for discovery to fill.
  static Result<Process> open(std::shared_ptr<const Host> host, int pid, Look look = Look::kFull);

  bool is_closed_by_apparmor() const { return directory.withholds("stat"); }
  // Fails with kProcessGone once the process has ended or its pid belongs to another.
  Result<TaskStat> read_stat() const;
  Result<TaskStat> read_stat(PolledFiles& files, const std::string& name) const;
  // Its "/", inside which paths and links resolve. Closed to another uid or gid.
  Result<Directory> open_root() const { return directory.as_root("root"); }
  // Whether the thread behind `directory` has ended while the process lives on. It must then be opened anew.
  bool has_lost_its_directory() const;

  std::shared_ptr<const Host> host;
  // /proc/PID. That loses the process's memory, files and network when its first thread ends, so it is then
  // /proc/TID of the oldest living thread, which has the same entries.
  Directory directory;
  std::optional<Directory> ended_first_thread;  // /proc/PID in that case
  int pid = 0;
  int living_thread = 0;        // the one behind `directory`
  int own_pid = 0;              // its number in its own pid namespace
  bool knows_own_pid = true;    // else `own_pid` is `pid`: a kernel before Linux 4.1 does not give it
  std::optional<unsigned> uid;  // effective
  std::optional<unsigned> gid;
  ClockTicks started{};
  std::string comm;
  ContainerIdentity container;
  std::vector<std::string> arguments;  // may hold passwords: never show them
  Vm vm = Vm::kNone;                   // kNone: not a JVM
  bool is_native_image = false;        // Java that GraalVM compiled ahead of time, which has no JVM
};

// /proc/PID/stat or a thread's, by its path under `directory`. One that is withheld is made from `status`.
Result<TaskStat> read_task_stat(const Directory& directory, const std::string& name);
// The same without times, from a file `status`, which no security module guards.
Result<TaskStat> read_task_status(const Directory& directory, const std::string& name);

// The command line in /proc/PID; empty where it cannot be read.
std::vector<std::string> read_arguments(const Directory& process_directory);

}  // namespace jvmpulse
