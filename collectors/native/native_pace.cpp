#include "collectors/native/native_pace.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace jvmpulse {
namespace {

double growth_worth_a_reading(double size) { return std::max(1.0 * (1 << 20), 0.0025 * size); }

}  // namespace

void NativePace::start_from(const NativeMemory& reading, const ProcessMemory& totals, Nanos now) {
  constexpr Nanos kPeakLasts = std::chrono::minutes(5);
  const bool grew = has_grown(totals);
  if (has_shifted(totals)) changed_at_ = now;
  if (grew || changed_at_ == now || now - peak_at_ >= kPeakLasts) {
    peak_ = totals.anonymous + totals.swapped;
    peak_at_ = now;
  }
  only_heap_grew_ = grew && reading.outside_heap - outside_heap_ < growth_worth_a_reading(peak_) / 2;
  outside_heap_ = reading.outside_heap;
  resident_ = totals.resident();
  read_at_ = now;
  cost_ = reading.cost;
}

bool NativePace::has_grown(const ProcessMemory& totals) const {
  return totals.anonymous + totals.swapped >= peak_ + growth_worth_a_reading(peak_);
}

bool NativePace::has_shifted(const ProcessMemory& totals) const {
  return std::abs(totals.resident() - resident_) >= 0.03 * resident_;
}

bool NativePace::is_due(const ProcessMemory& totals, Nanos now) const {
  using namespace std::chrono_literals;
  const Nanos age = now - read_at_;
  // A reading arrives a tick after it was asked for, and ticks jitter.
  const Nanos in_growth = std::max<Nanos>(50 * cost_, 900ms);
  const Nanos in_change = std::max<Nanos>(200 * cost_, 3900ms);
  if (has_grown(totals)) return age >= (only_heap_grew_ ? in_change : in_growth);
  if (has_shifted(totals)) return age >= in_change;
  // Memory moves between parts without showing in the totals, as when it is freed after a burst.
  const Nanos at_rest = std::clamp<Nanos>(20'000 * cost_, 5min, 15min);
  return age >= std::max(in_change, std::min((now - changed_at_) / 2, at_rest));
}

}  // namespace jvmpulse
