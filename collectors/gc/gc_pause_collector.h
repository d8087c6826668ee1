#pragma once

#include <optional>
#include <vector>

#include "collectors/gc/gc_heap_totals.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/gc/gc_pause_totals.h"
#include "collectors/moving_window.h"
#include "collectors/plugin.h"

namespace jvmpulse {

// Pauses and their effect on the heap, and how well the GC log is read. So that `rate()` shows no false
// burst, totals appear only once the backlog is read, and include it only if it holds the JVM's whole past.
class GcPauseCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override;

 private:
  struct DatedPause {
    Seconds end;
    Seconds duration;
  };

  void note_longest(const PauseStream& stream, const Facts& facts, const Settings& settings);
  void note_dated_backlog(const PauseStream& stream, const Facts& facts);
  void add_pauses(const PauseStream& stream, bool is_process);
  void note_losses(const Facts& facts, const PauseStream& stream);
  void leave_out_backlog(const PauseStream& stream);
  State state_of(const PauseStream& stream, const Facts& facts) const;
  void report_losses(Report& report) const;

  GcPauseTotals pauses_;
  std::optional<GcPauseTotals> pauses_since_backlog_;  // exported in their place after a partial one
  std::uint64_t omitted_ = 0;
  std::optional<Nanos> lost_at_;
  GcHeapTotals heap_;
  GcLogLosses losses_;
  MovingWindow longest_;
  std::vector<DatedPause> recent_backlog_;  // each longer than all later ones
  std::optional<Nanos> undated_backlog_at_;
  std::optional<Nanos> last_tick_;  // Empty until the backlog is read.
};

Plugin gc_pauses_plugin();

// Gives the one stream of pauses that every collector of GC reads.
Plugin pause_stream_step();

}  // namespace jvmpulse
