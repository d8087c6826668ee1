#pragma once

#include <optional>

#include "predictors/growth_trend.h"

namespace jvmpulse {

// The trend of a resource whose use may include garbage, and may go unread for a while.
class ResourceTrend {
 public:
  // For a use that holds no more garbage than it must, as just after a collection.
  void observe(GrowthTrend::Point point, double limit, const GrowthTrend::Evidence& evidence);
  // `latest` may hold garbage. Growth stands for as long as that keeps up with it.
  std::optional<Exhaustion> exhaustion(GrowthTrend::Point latest, double limit) const;

  template <typename Archive>
  void keep(Archive& archive) {
    archive(trend_, observed_at_);
  }

 private:
  GrowthTrend trend_;
  std::optional<double> observed_at_;
};

// Remembers that the JVM has emptied a space, as when it unloads classes. Up to the height from which it did,
// a rise is then garbage, and only the troughs can show a leak.
class Sawtooth {
 public:
  // `freed` rises whenever the JVM frees some of it; empty where any fall shows that. Returns whether `used`
  // belongs in the trend.
  bool follow(double used, double limit, std::optional<double> freed, double full_collections);
  bool explains(double used) const { return used <= explained_; }

  template <typename Archive>
  void keep(Archive& archive) {
    archive(peak_, freed_at_peak_, explained_, collections_when_filled_);
  }

 private:
  double peak_ = 0;  // since it was last emptied
  std::optional<double> freed_at_peak_;
  double explained_ = -1;
  std::optional<double> collections_when_filled_;
};

}  // namespace jvmpulse
