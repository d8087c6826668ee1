#pragma once

#include <optional>
#include <string>

#include "collectors/sources/cgroup/oom_kills.h"
#include "collectors/sources/exit/crash_report.h"
#include "collectors/sources/exit/exit_status.h"
#include "collectors/sources/exit/last_counters.h"

namespace jvmpulse {

// HotSpot removes its hsperfdata file as it shuts down or crashes, and cannot when it is killed.
enum class PerfFileFate { kUnknown, kRemoved, kLeftBehind };

// What a process that has ended left to show for it.
struct ExitEvidence {
  std::optional<ExitStatus> status;
  OomKillWitness::Verdict oom_kill = OomKillWitness::Verdict::kUnknown;
  std::optional<CrashReport> crash;
  std::string crash_path;  // as the JVM saw it
  PerfFileFate perf_file = PerfFileFate::kUnknown;
  std::optional<LastCounters> counters;

  bool dumped_heap = false;                    // for an OutOfMemoryError, shortly before
  bool printed_out_of_memory = false;          // on a standard error that is a file, in its last seconds
  bool exits_on_out_of_memory = false;         // -XX:+ExitOnOutOfMemoryError
  bool runs_command_on_out_of_memory = false;  // -XX:OnOutOfMemoryError, which as a rule kills it
};

}  // namespace jvmpulse
