#pragma once

#include <memory>

#include "base/result.h"
#include "engines/durations.h"
#include "model/exit_ledger.h"
#include "model/member_of.h"
#include "model/target_identity.h"
#include "sources/hotspot/hotspot_reading.h"
#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"
#include "sources/jvm/launch/launch_options.h"
#include "sources/jvm/output/output_reading.h"
#include "sources/linux/cgroup/cpu_limits.h"
#include "sources/linux/proc/cpu_readings.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/resources/resource_readings.h"
#include "sources/linux/threads/thread_activity.h"
#include "sources/linux/waits/waits_reading.h"

namespace jvmpulse {

struct HeapTrace;
struct NativeMemory;
struct StackProfile;
struct ThreadDump;

// What one tick's reads gave for one target. For the machine's collectors, `process` is jvmpulse itself.
// What was not read, as in `replay`, holds the reason kNotRead.
struct Facts {
  Nanos now{};        // monotonic
  Nanos wall_time{};  // since the Unix epoch; may jump
  TargetIdentity target;
  const Process* subject = nullptr;     // null for the machine, and for a target that is only a log
  const ExitLedger* exits = nullptr;    // null in `replay`
  std::uint64_t dropped_log_lines = 0;  // of jvmpulse's own log, so far

  Result<MachineReading> machine;
  Result<ProcessReading> process;
  Result<CpuLimits> limits;
  Result<ResourceReading> resources;
  Result<ThreadActivity> threads;
  Result<HotSpotReading> hotspot;
  Result<JvmStats> jvm_stats;
  Result<GcLogBatch> gc_log;
  Result<OutputReading> output;
  Result<WaitsReading> waits;
  Result<LaunchOptions> options;
  // The latest of each, or null before the first. They are taken when a collector requests them.
  Result<std::shared_ptr<const ThreadDump>> stacks;
  Result<std::shared_ptr<const StackProfile>> profile;
  Result<std::shared_ptr<const HeapTrace>> heap_trace;
  Result<std::shared_ptr<const NativeMemory>> native_memory;
};

using FactId = MemberOf<Facts>;

}  // namespace jvmpulse
