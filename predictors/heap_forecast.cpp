#include "heap_forecast.h"

#include <algorithm>

namespace jvmpulse {
namespace {

// A service promotes more by day than by night.
constexpr double kGarbageRateMargin = 2;
constexpr double kGarbageRateKept = 0.8;
constexpr double kRiseWorthAFit = 0.005;

}  // namespace

void HeapForecast::observe(GrowthTrend::Point after, bool ends_old_collection, double limit) {
  confirmed_.observe(after);
  if (ends_old_collection) {
    confirmed_.note_old_collection(limit);
    if (cycle_) discount_garbage(*cycle_, after);
  }
  if (ends_old_collection || !cycle_) cycle_ = Cycle{.start = after, .peak = after};
  if (after.size > cycle_->peak.size) cycle_->peak = after;

  suspected_.observe(after);
  if (!ends_old_collection && after.size < size_at_last_fit_ + kRiseWorthAFit * limit) return;
  size_at_last_fit_ = after.size;
  suspected_.fit(limit, {.least_slope = ends_old_collection ? 0 : kGarbageRateMargin * garbage_per_second_});
}

void HeapForecast::discount_garbage(const Cycle& cycle, GrowthTrend::Point end) {
  const double climb = cycle.peak.time - cycle.start.time;
  double rate = 0;
  if (climb > 0) {
    // What the heap would hold by now without this collection, less what it holds.
    const double growth = (cycle.peak.size - cycle.start.size) / climb;
    rate = std::clamp(growth - (end.size - cycle.start.size) / std::max(climb, end.time - cycle.start.time),
                      0.0, growth);
  }
  suspected_.discount(cycle.start.time, rate, std::min(cycle.start.size, end.size));
  garbage_per_second_ = std::max(rate, kGarbageRateKept * garbage_per_second_);
}

}  // namespace jvmpulse
