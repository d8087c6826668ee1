#include "findings/finding_table.h"

#include <array>

#include "findings/rules.h"

namespace jvmpulse {
namespace {

constexpr Severity kFailing = Severity::kFailing;
constexpr Severity kWillFail = Severity::kWillFail;
constexpr Severity kSlow = Severity::kSlow;

constexpr auto kFindingRows = std::to_array<FindingRow>({
    {kFailing, "frozen", "The application is not running", diagnose_frozen, Timing::kAtOnce},
    {kFailing, "restart_loop", "It keeps ending and starting again", diagnose_restart_loop, Timing::kAtOnce},
    {kFailing, "out_of_memory", "It has run out of memory", diagnose_out_of_memory, Timing::kAlongLog},
    {kFailing, "heap_full", "The heap is full", diagnose_full_heap, Timing::kAlongLog},
    {kFailing, "deadlock", "Threads are deadlocked", diagnose_deadlock, Timing::kAtOnce},
    {kFailing, "pool_saturated", "A thread pool has no thread to spare", diagnose_saturated_pool},
    {kFailing, "pool_stuck", "A pool's threads are all stuck", diagnose_stuck_pool},
    {kFailing, "accept_queue_growing", "Connections are not being accepted", diagnose_accept_queue},
    {kFailing, "threads_stuck_on_disk", "Threads are stuck on a disk", diagnose_disk_wait},
    {kWillFail, "heap_growing", "The heap is growing toward its maximum", diagnose_heap_growth},
    {kWillFail, "container_memory_running_out", "The container is running out of memory",
     diagnose_container_memory},
    {kWillFail, "metaspace_running_out", "The metaspace is running out", diagnose_metaspace},
    {kWillFail, "class_space_running_out", "The class space is running out", diagnose_class_space},
    {kWillFail, "direct_memory_running_out", "Direct memory is running out", diagnose_direct_memory},
    {kWillFail, "threads_running_out", "It is running out of threads", diagnose_thread_limit},
    {kWillFail, "file_descriptors_running_out", "It is running out of file descriptors",
     diagnose_file_descriptors},
    {kWillFail, "heap_exceeds_limit", "A full heap would not fit the container", diagnose_heap_beyond_limit},
    {kSlow, "code_cache_running_out", "The code cache is running out", diagnose_code_cache},
    {kSlow, "swapping", "Its memory is being swapped", diagnose_swapping},
    {kSlow, "slow_safepoints", "All threads wait for one to reach a safepoint", diagnose_slow_safepoints},
    {kSlow, "allocation_stalls", "Threads wait for the collector to free memory", diagnose_allocation_stalls,
     Timing::kAlongLog},
    {kSlow, "explicit_gc", "Collections are being asked for", diagnose_explicit_gc, Timing::kAlongLog},
    {kSlow, "metaspace_gc", "Class loading sets off collections", diagnose_metaspace_gc, Timing::kAlongLog},
    {kSlow, "humongous_allocation", "Very large objects set off collections", diagnose_humongous_allocation,
     Timing::kAlongLog},
    {kSlow, "gc_locker", "Native code holds up collections", diagnose_gc_locker, Timing::kAlongLog},
    {kSlow, "gc_overhead", "Garbage collection takes too large a share", diagnose_gc_overhead,
     Timing::kAlongLog},
    {kSlow, "full_gc_recurring", "Full collections keep coming", diagnose_recurring_full_gc,
     Timing::kAlongLog},
    {kSlow, "cpu_throttled", "Throttled by its CPU quota", diagnose_throttling},
    {kSlow, "gc_pauses_throttled", "GC pauses are stretched by throttling", diagnose_throttled_pauses},
    {kSlow, "cpu_contended", "Waiting for CPU that others use", diagnose_contention},
    {kSlow, "thread_pinned", "One thread is at its limit while cores are free", diagnose_pinned_thread},
    {kSlow, "gc_workers_exceed_cores", "More GC workers than cores", diagnose_excess_workers},
    {kSlow, "gc_workers_starving", "GC workers are starving", diagnose_starving_workers},
    {kSlow, "jit_warmup", "JIT compilation dominates", diagnose_jit_warmup},
});

}  // namespace

std::span<const FindingRow> finding_rows() { return kFindingRows; }

std::vector<FigureId> figures_for_findings() {
  return {&Figures::machine,      &Figures::jvm,        &Figures::cpu,       &Figures::cpu_limits,
          &Figures::entitlement,  &Figures::throttling, &Figures::threads,   &Figures::heap,
          &Figures::heap_outlook, &Figures::pauses,     &Figures::copy_scan, &Figures::pause_burden,
          &Figures::gc_symptoms,  &Figures::stops,      &Figures::life,      &Figures::locks,
          &Figures::pool_load,    &Figures::memory,     &Figures::resources};
}

}  // namespace jvmpulse
