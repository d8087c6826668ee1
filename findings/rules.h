#pragma once

#include <optional>
#include <string>

#include "model/figures.h"

namespace jvmpulse {

struct Diagnosis {
  std::string evidence;
  std::string remedy;
};

// A rule answers nothing if its condition does not hold, or if an input is unknown. docs/findings.md lists
// the thresholds. In a remedy, the word PID becomes the target's pid.
using Rule = std::optional<Diagnosis>(const Figures& figures);

// Of a quota's periods. From here on throttling counts as a cause.
inline constexpr double kLeastThrottledShare = 0.05;

Rule diagnose_frozen;
Rule diagnose_slow_safepoints;
Rule diagnose_stuck_pool;
Rule diagnose_accept_queue;
Rule diagnose_disk_wait;

Rule diagnose_restart_loop;

Rule diagnose_out_of_memory;
Rule diagnose_full_heap;
Rule diagnose_swapping;
Rule diagnose_allocation_stalls;

Rule diagnose_explicit_gc;
Rule diagnose_metaspace_gc;
Rule diagnose_humongous_allocation;
Rule diagnose_gc_locker;
Rule diagnose_recurring_full_gc;
Rule diagnose_gc_overhead;

Rule diagnose_throttling;
Rule diagnose_contention;
Rule diagnose_pinned_thread;
Rule diagnose_jit_warmup;

Rule diagnose_throttled_pauses;
Rule diagnose_excess_workers;
Rule diagnose_starving_workers;

// What is running out. docs/resources.md has the thresholds.

Rule diagnose_heap_growth;
Rule diagnose_container_memory;
Rule diagnose_metaspace;
Rule diagnose_class_space;
Rule diagnose_direct_memory;
Rule diagnose_code_cache;
Rule diagnose_thread_limit;
Rule diagnose_file_descriptors;
Rule diagnose_heap_beyond_limit;

// These take --read-memory.
Rule diagnose_deadlock;
Rule diagnose_saturated_pool;

}  // namespace jvmpulse
