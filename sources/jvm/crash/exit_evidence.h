#pragma once

#include <optional>
#include <string>

#include "sources/jvm/crash/crash_report.h"
#include "sources/jvm/crash/last_counters.h"
#include "sources/jvm/crash/last_output.h"
#include "sources/jvm/launch/launch_options.h"
#include "sources/linux/cgroup/oom_kills.h"
#include "sources/linux/exits/exit_status.h"

namespace jvmpulse {

// HotSpot removes its hsperfdata file as it shuts down or crashes, and cannot when it is killed.
enum class PerfFileFate { kUnknown, kRemoved, kLeftBehind };

// What a process that has ended left to show for it.
struct ExitEvidence {
  std::optional<ExitStatus> status;
  OomKillReader::Verdict oom_kill = OomKillReader::Verdict::kUnknown;
  std::optional<CrashReport> crash;
  std::string crash_path;  // as the JVM saw it
  PerfFileFate perf_file = PerfFileFate::kUnknown;
  std::optional<LastCounters> counters;

  OutputSigns output;
  bool dumped_heap = false;  // for an OutOfMemoryError, shortly before

  LaunchOptions options;
  bool runs_command_on_out_of_memory = false;  // -XX:OnOutOfMemoryError, which as a rule kills it
};

}  // namespace jvmpulse
