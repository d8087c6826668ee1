#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "engines/durations.h"
#include "model/pool_id.h"
#include "predictors/forecaster.h"

namespace jvmpulse {

// What the load gauges show while their value is unknown.
enum class FirstSample { kOmit, kZero, kMinusOne };

// The part of the configuration that collectors and sources see, with one target's own entries applied.
// It comes with every tick, so a reload takes effect without loss of any collector's state.
struct Settings {
  static constexpr Nanos kGaugeWindow = std::chrono::seconds(15);
  static constexpr Nanos kPeakWindow = std::chrono::minutes(1);

  static constexpr Nanos window_of(Nanos length) { return length; }
  static constexpr Nanos gauge_window() { return kGaugeWindow; }

  // Between ticks. A target may be read less often, so collectors go by the times of their readings.
  Nanos interval = std::chrono::seconds(1);
  FirstSample first_sample = FirstSample::kOmit;
  ForecastTuning forecast;
  Nanos least_advice_window = std::chrono::minutes(5);
  Nanos longest_advice_window = std::chrono::hours(24);  // the record's retention, where one is kept
  std::optional<double> override_cores;
  std::optional<double> hypervisor_cores;
  bool read_memory = true;
  std::size_t max_pools = 64;
  std::vector<ThreadRule> thread_rules;
  std::vector<std::string> gc_logs;  // paths or globs
};

}  // namespace jvmpulse
