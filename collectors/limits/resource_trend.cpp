#include "collectors/limits/resource_trend.h"

#include <algorithm>

namespace jvmpulse {

void ResourceTrend::observe(GrowthTrend::Point point, double limit, const GrowthTrend::Evidence& evidence) {
  if (observed_at_ && point.time <= *observed_at_) return;
  observed_at_ = point.time;
  trend_.observe(point);
  trend_.fit(limit, evidence);
}

std::optional<Exhaustion> ResourceTrend::exhaustion(GrowthTrend::Point latest, double limit) const {
  constexpr double kTolerableShortfall = 0.2;  // of the line's rise
  if (!observed_at_) return std::nullopt;
  const auto line = trend_.growth(*observed_at_);
  auto exhaustion = trend_.exhaustion(limit, *observed_at_);
  if (!line || !exhaustion || latest.size < line->size_at(latest.time) - kTolerableShortfall * line->rise())
    return std::nullopt;
  const double by_the_clock = exhaustion->seconds - (latest.time - *observed_at_);
  exhaustion->seconds = std::max({0.0, by_the_clock, (limit - latest.size) / line->slope});
  return exhaustion;
}

bool Sawtooth::follow(double used, double limit, std::optional<double> freed, double full_collections) {
  // Shares of the limit.
  constexpr double kLeastFall = 0.1;
  constexpr double kFilled = 0.95;
  // It takes the JVM two: the second clears soft references.
  constexpr double kCollectionsToEmptyIt = 2;

  const bool is_trough = peak_ - used >= kLeastFall * limit && (!freed || freed > freed_at_peak_);
  if (is_trough) explained_ = std::max(explained_, peak_ + kLeastFall * limit);
  if (is_trough || used > peak_) {
    peak_ = used;
    freed_at_peak_ = freed;
  }
  if (used < kFilled * limit) {
    collections_when_filled_.reset();
  } else if (!collections_when_filled_) {
    collections_when_filled_ = full_collections;
  } else if (full_collections - *collections_when_filled_ > kCollectionsToEmptyIt) {
    explained_ = -1;
  }
  return is_trough || !explains(used);
}

}  // namespace jvmpulse
