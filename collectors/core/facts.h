#pragma once

#include "collectors/core/member_of.h"
#include "collectors/engines/durations.h"
#include "collectors/identity/exit_ledger.h"
#include "collectors/identity/target_identity.h"
#include "collectors/sources/cgroup/cpu_limits.h"
#include "collectors/sources/gclog/gc_log_batch.h"
#include "collectors/sources/health/health_reading.h"
#include "collectors/sources/io/result.h"
#include "collectors/sources/perfdata/jvm_stats.h"
#include "collectors/sources/proc/process.h"
#include "collectors/sources/proc/readings.h"
#include "collectors/sources/resources/resource_readings.h"
#include "collectors/sources/threads/thread_activity.h"
#include "collectors/sources/vm/vm_reading.h"

namespace jvmpulse {

// What one tick's reads gave for one target. For the machine's collectors, `process` is jvmpulse itself.
// What was not read, as in `replay`, holds the reason kNotRead.
struct Facts {
  Nanos now{};        // monotonic
  Nanos wall_time{};  // since the Unix epoch; may jump
  TargetIdentity target;
  const Process* subject = nullptr;   // null for the machine, and for a target that is only a log
  const ExitLedger* exits = nullptr;  // null in `replay`

  Result<MachineReading> machine;
  Result<ProcessReading> process;
  Result<CpuLimits> limits;
  Result<ResourceReading> resources;
  Result<ThreadActivity> threads;
  Result<VmReading> vm;
  Result<JvmStats> jvm_stats;
  Result<GcLogBatch> gc_log;
  Result<HealthReading> health;
};

using FactId = MemberOf<Facts>;

}  // namespace jvmpulse
