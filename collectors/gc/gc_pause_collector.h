#pragma once

#include <optional>

#include "collectors/core/collector.h"
#include "collectors/core/moving_window.h"
#include "collectors/gc/gc_heap_totals.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/gc/gc_pause_totals.h"

namespace jvmpulse {

// Pauses and heap from the GC log, and how well its reader keeps up. Totals include the backlog, but appear
// only once that is read, so that `rate()` shows no false burst.
class GcPauseCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override;

 private:
  void note_longest(const PauseStream& stream, Nanos now, const Settings& settings);
  void add_pauses(const PauseStream& stream, bool is_process);
  void report_losses(Report& report) const;

  GcPauseTotals pauses_;
  GcHeapTotals heap_;
  GcLogLosses losses_;
  MovingWindow longest_;
  std::optional<Nanos> last_tick_;  // Empty until the backlog is read.
};

Plugin gc_pauses_plugin();

}  // namespace jvmpulse
