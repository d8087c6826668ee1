#include "collectors/gc/gc_heap_totals.h"

#include "collectors/gc/gc_pause_metrics.h"

namespace jvmpulse {

void GcHeapTotals::add(const GcPause& pause, const GcStep& step) {
  const auto count = [](std::optional<double>& total, std::optional<std::int64_t> bytes) {
    if (bytes) total = total.value_or(0) + static_cast<double>(*bytes);
  };
  count(allocated_, step.allocated_bytes);
  count(promoted_, pause.promoted_bytes);
  count(copied_, pause.copied_bytes);
  if (pause.follows_restart) after_ = live_ = capacity_ = std::nullopt;
  if (!pause.heap) return;
  after_ = pause.heap->after;
  if (pause.heap_includes_old) live_ = after_;
  if (pause.heap->capacity) capacity_ = pause.heap->capacity;
}

void GcHeapTotals::count_from_zero() {
  for (std::optional<double>* total : {&allocated_, &promoted_, &copied_}) {
    if (*total) *total = 0;
  }
}

void GcHeapTotals::describe(PauseFigures& figures) const {
  figures.allocated = allocated_;
  figures.promoted = promoted_;
  figures.heap_after = after_;
  figures.heap_live = live_;
}

void GcHeapTotals::report(Report& report) const {
  report.add(kGcAllocated, allocated_);
  report.add(kGcPromoted, promoted_);
  report.add(kGcCopied, copied_);
  report.add(kGcHeapAfter, after_);
  report.add(kGcHeapLive, live_);
  report.add(kGcHeapCapacity, capacity_);
}

}  // namespace jvmpulse
