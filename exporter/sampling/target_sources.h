#pragma once

#include <optional>

#include "collectors/core/collector_set.h"
#include "collectors/sources/cgroup/limits_source.h"
#include "collectors/sources/gclog/tail/gc_log_source.h"
#include "collectors/sources/perfdata/perf_data_source.h"
#include "collectors/sources/proc/process_source.h"
#include "collectors/sources/threads/thread_source.h"
#include "exporter/discovery/discovery.h"
#include "exporter/sampling/guarded_read.h"

namespace jvmpulse {

// The sources of one target. Each exists only while a collector needs it.
class TargetSources {
 public:
  // Adds this tick's reads.
  void schedule(const FoundTarget& target, const CollectorSet& collectors, std::vector<Job>& jobs);
  // After the watchdog has run them.
  void take_into(Facts& facts);
  Nanos cost_of(Source source) const;
  // After an exec, or the loading of a JVM. The sources of CPU time go on.
  void forget_program();

 private:
  std::shared_ptr<CpuClock> cpu_clock_ = std::make_shared<CpuClock>();
  std::optional<GuardedRead<ProcessSource, ProcessReading>> process_;
  std::optional<GuardedRead<ThreadSource, ThreadActivity>> threads_;
  std::optional<GuardedRead<LimitsSource, CpuLimits>> limits_;
  std::optional<GuardedRead<PerfDataSource, JvmStats>> jvm_stats_;
  std::optional<GuardedRead<GcLogSource, GcLogBatch>> gc_log_;
};

}  // namespace jvmpulse
