#pragma once

#include <array>

#include "collectors/moving_window.h"
#include "engines/cpu_history.h"
#include "engines/cpu_load.h"
#include "model/settings.h"

namespace jvmpulse {

struct LongWindow {
  std::string_view label;
  Nanos length;
};
inline constexpr std::array<LongWindow, 3> kLongWindows{
    {{"1m", std::chrono::minutes(1)}, {"5m", std::chrono::minutes(5)}, {"15m", std::chrono::minutes(15)}}};

// CPU use tick by tick and over windows, for the machine's and the process's collectors alike.
class CpuMeter {
 public:
  // The use since the previous tick; empty while warming up.
  std::optional<CpuUse> read(const CpuReading& reading, int cpus);

  std::optional<CpuUse> over_gauge_window() const;
  std::optional<CpuUse> over(const LongWindow& window) const;

 private:
  // The sampler paces the readings, so none is too soon.
  CpuUtilization engine_{Nanos::zero()};
  CpuHistory every_tick_{0};
  CpuHistory every_second_{0};
  int cpus_ = 0;
};

// A load gauge: the mean over the gauge window of what a caller who asked every tick would be answered.
class LoadGauge {
 public:
  // The value to export. While the load is unknown, --first-sample decides.
  std::optional<double> update(std::optional<double> load, Nanos at, const Settings& settings);
  static std::optional<double> when_failed(const Settings& settings);

 private:
  MovingWindow loads_;
  Nanos previous_at_{};
};

}  // namespace jvmpulse
