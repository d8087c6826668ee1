#include "collectors/cpu/cpu_meter.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

constexpr Nanos kLongRingStep = std::chrono::milliseconds(900);

// The reading that is nearest to `length` before the newest, but is not the newest unless it is the only one.
auto start_of_window(const std::deque<CpuReading>& readings, Nanos length) {
  const Nanos wanted = readings.back().at - length;
  const auto within = std::partition_point(readings.begin(), readings.end(),
                                           [&](const CpuReading& one) { return one.at < wanted; });
  if (within == readings.begin()) return within;
  const auto before = std::prev(within);
  return std::next(within) == readings.end() || wanted - before->at <= within->at - wanted ? before : within;
}

// Keeps the readings that a window of `length` can still need.
void add_reading(CpuHistory& history, const CpuReading& reading, Nanos length) {
  history.resize(history.entries().size() + 1);
  history.push(reading);
  const auto& readings = history.entries();
  history.resize(static_cast<std::size_t>(readings.end() - start_of_window(readings, length)));
}

std::optional<CpuUse> use_over_window(const CpuHistory& history, Nanos length, int cpus) {
  const auto& readings = history.entries();
  if (readings.empty()) return std::nullopt;
  return history.use_over(readings.back().at - start_of_window(readings, length)->at, cpus);
}

}  // namespace

std::optional<CpuUse> CpuMeter::read(const CpuReading& reading, int cpus) {
  const bool fresh = engine_.read(reading, cpus);
  if (engine_.status() == Status::kWarmingUp) {
    // The first reading, or a counter fell: no window may reach back past it.
    every_tick_.resize(0);
    every_second_.resize(0);
  }
  cpus_ = cpus;
  add_reading(every_tick_, reading, Settings::kGaugeWindow);
  if (every_second_.entries().empty() || reading.at - every_second_.entries().back().at >= kLongRingStep) {
    add_reading(every_second_, reading, kLongWindows.back().length);
  }
  return fresh ? engine_.use() : std::nullopt;
}

std::optional<CpuUse> CpuMeter::over_gauge_window() const {
  return use_over_window(every_tick_, Settings::kGaugeWindow, cpus_);
}

std::optional<CpuUse> CpuMeter::over(const LongWindow& window) const {
  return use_over_window(every_second_, window.length, cpus_);
}

std::optional<double> LoadGauge::update(std::optional<double> load, Nanos at, const Settings& settings) {
  const Nanos span = at - std::exchange(previous_at_, at);
  if (load) loads_.add(*load, span, Settings::kGaugeWindow);
  // A tick too short for the kernel's 10 ms steps has no load of its own, but the window still has one.
  if (const auto mean = loads_.mean()) return mean;
  if (settings.first_sample == FirstSample::kOmit) return std::nullopt;
  return settings.first_sample == FirstSample::kZero ? 0 : -1;
}

std::optional<double> LoadGauge::when_failed(const Settings& settings) {
  return settings.first_sample == FirstSample::kOmit ? std::nullopt : std::optional(-1.0);
}

}  // namespace jvmpulse
