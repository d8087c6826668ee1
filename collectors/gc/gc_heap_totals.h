#pragma once

#include <cstdint>
#include <optional>

#include "collectors/gc/gc_timeline.h"
#include "model/gc_figures.h"
#include "model/report.h"

namespace jvmpulse {

// The bytes that went through the heap, and those that stayed in it.
class GcHeapTotals {
 public:
  void add(const GcPause& pause, const GcStep& step);
  void count_from_zero();
  void describe(PauseFigures& figures) const;
  void report(Report& report) const;

 private:
  std::optional<double> allocated_;
  std::optional<double> promoted_;
  std::optional<double> copied_;
  std::optional<std::int64_t> after_;
  std::optional<std::int64_t> live_;
  std::optional<std::int64_t> capacity_;
};

}  // namespace jvmpulse
