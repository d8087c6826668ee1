#pragma once

#include <optional>
#include <string>

#include "collectors/core/figures.h"

namespace jvmpulse {

struct Diagnosis {
  std::string evidence;
  std::string remedy;
};

// A rule answers nothing if its condition does not hold, or if an input is unknown. docs/findings.md lists
// the thresholds.
using Rule = std::optional<Diagnosis>(const Figures& figures);

Rule diagnose_throttling;
Rule diagnose_contention;
Rule diagnose_pinned_thread;
Rule diagnose_jit_warmup;

Rule diagnose_heap_growth;
Rule diagnose_gc_overhead;
Rule diagnose_throttled_pauses;
Rule diagnose_excess_workers;
Rule diagnose_starving_workers;

}  // namespace jvmpulse
