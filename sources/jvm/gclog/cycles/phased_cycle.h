#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_events.h"
#include "sources/jvm/gclog/lines/log_line.h"

namespace jvmpulse {

/// A cycle that is known by its phases alone. It lasts from the start of the first to the end of the last; in
/// a log without time stamps, for their sum.
class PhasedCycle {
 public:
  explicit PhasedCycle(std::string_view cause) { cycle_.cause = cause; }

  void add_phase(const LogStamp& end, Seconds duration) {
    if (!cycle_.duration) {
      first_end_ = end;
      first_duration_ = duration;
    }
    sum_ += duration;
    const auto since_first = end.since(first_end_);
    cycle_.duration = since_first ? first_duration_ + std::max(Seconds{}, *since_first) : sum_;
    if (end.uptime || end.time) end.mark_end_of(cycle_);
  }

  /// The cycle's change is from the highest level in it to the last.
  void add_heap(HeapChange change, bool includes_old) {
    if (cycle_.heap) change.before = std::max(change.before, cycle_.heap->before);
    cycle_.heap = change;
    cycle_.heap_includes_old = includes_old;
  }

  const GcCycle& so_far() const { return cycle_; }

  bool has_marked = false;
  bool has_compacted = false;

 private:
  GcCycle cycle_;
  LogStamp first_end_;
  Seconds first_duration_{};
  Seconds sum_{};
};

}  // namespace jvmpulse
