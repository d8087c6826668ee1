#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "engines/durations.h"

namespace jvmpulse {

// The highest value of the last day, to the hour.
class DailyPeak {
 public:
  static constexpr Nanos kWindow = std::chrono::hours(24);

  void add(double value, Nanos now) {
    if (hours_.empty() || now - hours_.back().start >= std::chrono::hours(1)) hours_.push_back({now, value});
    hours_.back().peak = std::max(hours_.back().peak, value);
    while (now - hours_.front().start > kWindow + std::chrono::hours(1)) hours_.pop_front();
  }

  std::optional<double> value() const {
    if (hours_.empty()) return std::nullopt;
    return std::ranges::max(hours_, {}, &Hour::peak).peak;
  }

 private:
  struct Hour {
    Nanos start;
    double peak;
  };

  std::deque<Hour> hours_;
};

}  // namespace jvmpulse
