#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "engines/durations.h"

namespace jvmpulse {

// A moment on sizing's clock, which outlasts a reboot, and how long a peak counts.
struct PeakTime {
  Nanos now{};
  Nanos window{};
};

// The highest value of a window of time, to the hour.
class RecentPeak {
 public:
  void add(double value, PeakTime time) {
    add_in_hour(time.now / std::chrono::hours(1), value);
    expire(time);
  }
  void add(const RecentPeak& other) {
    for (const auto& [hour, peak] : other.by_hour_) add_in_hour(hour, peak);
  }
  void expire(PeakTime time) {
    by_hour_.erase(by_hour_.begin(), by_hour_.lower_bound((time.now - time.window) / std::chrono::hours(1)));
  }

  std::optional<double> value() const {
    return by_hour_.empty() ? std::nullopt : std::optional(by_hour_.begin()->second);
  }

  template <typename Archive>
  void keep(Archive& archive) {
    archive(by_hour_);
  }

 private:
  void add_in_hour(std::int64_t hour, double value) {
    const auto later = by_hour_.lower_bound(hour);
    if (later != by_hour_.end() && later->second >= value) return;
    std::erase_if(by_hour_, [&](const auto& entry) { return entry.first <= hour && entry.second <= value; });
    by_hour_[hour] = value;
  }

  // Only those that no later hour has reached, so each is lower than the one before.
  std::map<std::int64_t, double> by_hour_;
};

}  // namespace jvmpulse
