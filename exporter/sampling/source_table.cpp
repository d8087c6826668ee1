#include "exporter/sampling/source_table.h"

#include "sources/hotspot/hotspot_source.h"
#include "sources/hotspot/native/native_source.h"
#include "sources/hotspot/profile/profile_source.h"
#include "sources/hotspot/stacks/stacks_source.h"
#include "sources/hotspot/trace/heap_trace_source.h"
#include "sources/jvm/gclog/tail/gc_log_source.h"
#include "sources/jvm/hsperfdata/perf_data_source.h"
#include "sources/jvm/output/output_source.h"
#include "sources/linux/cgroup/limits_source.h"
#include "sources/linux/proc/machine_source.h"
#include "sources/linux/proc/process_source.h"
#include "sources/linux/resources/resource_source.h"
#include "sources/linux/threads/thread_source.h"
#include "sources/linux/waits/waits_source.h"

namespace jvmpulse {
namespace {

std::optional<Problem> memory_is_off(const Settings& settings) {
  return settings.read_memory ? std::nullopt : std::optional(Problem{.reason = Reason::kMemoryNotRead});
}

}  // namespace

const std::vector<Source>& all_sources() {
  using Of = SourceTarget;
  static const std::vector<Source> kSources{
      source_of<MachineSource>(&Facts::machine, "machine CPU", Subject::kMachine, &Of::host),
      // The threads come before the process, which reuses their reading of its clock.
      source_of<ThreadSource>(&Facts::threads, "threads", Subject::kProcess, &Of::process, &Of::cpu_clock,
                              &Of::ran_threads),
      source_of<ProcessSource>(&Facts::process, "process CPU", Subject::kProcess, &Of::process,
                               &Of::cpu_clock),
      // After the threads, so that each one that they have found has a name here, and only those that ran are
      // read.
      unless_withheld(source_of<HotSpotSource>(&Facts::hotspot, "JVM memory", Subject::kProgram, &Of::process,
                                               &Of::hotspot, &Of::ran_threads),
                      memory_is_off),
      unless_withheld(source_of<StacksSource>(&Facts::stacks, "thread dumps", Subject::kProgram, &Of::process,
                                              &Of::hotspot, &Of::tasks),
                      memory_is_off),
      unless_withheld(source_of<ProfileSource>(&Facts::profile, "CPU profiles", Subject::kProgram,
                                               &Of::process, &Of::hotspot, &Of::tasks),
                      memory_is_off),
      unless_withheld(source_of<HeapTraceSource>(&Facts::heap_trace, "heap traces", Subject::kProgram,
                                                 &Of::process, &Of::hotspot, &Of::tasks),
                      memory_is_off),
      unless_withheld(
          source_of<NativeMemorySource>(&Facts::native_memory, "resident parts", Subject::kProgram,
                                        &Of::process, &Of::hotspot, &Of::tasks),
          memory_is_off),
      source_of<LimitsSource>(&Facts::limits, "CPU limits", Subject::kProcess, &Of::process),
      source_of<ResourceSource>(&Facts::resources, "memory and limits", Subject::kProcess, &Of::process,
                                &Of::tasks),
      source_of<WaitsSource>(&Facts::waits, "stops and waits", Subject::kProcess, &Of::process,
                             &Of::ran_threads),
      source_of<LaunchOptionsSource>(&Facts::options, "JVM options", Subject::kProgram, &Of::process),
      source_of<PerfDataSource>(&Facts::jvm_stats, "hsperfdata", Subject::kProgram, &Of::process, &Of::logs,
                                &Of::counters_in_memory, &Of::tasks),
      source_of<GcLogSource>(&Facts::gc_log, "GC log", Subject::kLog, &Of::process, &Of::logs),
      source_of<OutputSource>(&Facts::output, "standard output", Subject::kProgram, &Of::process),
  };
  return kSources;
}

}  // namespace jvmpulse
