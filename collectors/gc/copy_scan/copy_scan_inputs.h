#pragma once

#include "engines/copy_scan_summary.h"
#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/gclog/openj9/scavenge_history.h"

namespace jvmpulse {

// What each kind of log tells of one copying collection. What it lacks the inputs for stays unknown.

/// OpenJ9's own samples. The factors are the printed ones: the printed means are too coarse to redo them.
CopyScanSummary summarize_tgc(const ScavengeHistory& scavenge);

/// OpenJ9's verbose GC log has stall time and threads, but no slot counts.
CopyScanSummary summarize_verbose_gc(const GcPause& pause);

/// Analogues: G1 counts no slots while it copies. `pause.g1` must be there.
CopyScanSummary summarize_g1(const GcPause& pause);

}  // namespace jvmpulse
