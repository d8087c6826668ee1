#include "collectors/cpu/cpu_meter.h"

#include <utility>

namespace jvmpulse {
namespace {

constexpr Nanos kLongRingStep = std::chrono::milliseconds(900);

std::size_t readings_in(Nanos window, Nanos step) { return static_cast<std::size_t>(window / step) + 2; }

}  // namespace

std::optional<CpuUse> CpuMeter::read(const CpuReading& reading, int cpus, const Settings& settings) {
  const bool fresh = engine_.read(reading, cpus);
  if (engine_.status() == Status::kWarmingUp) {
    // The first reading, or a counter fell: no window may reach back past it.
    every_tick_.resize(0);
    every_second_.resize(0);
  }
  cpus_ = cpus;
  every_tick_.resize(readings_in(settings.gauge_window(), settings.interval));
  every_second_.resize(readings_in(kLongWindows.back().length, kLongRingStep));
  every_tick_.push(reading);
  if (every_second_.entries().empty() || reading.at - every_second_.entries().back().at >= kLongRingStep) {
    every_second_.push(reading);
  }
  return fresh ? engine_.use() : std::nullopt;
}

std::optional<CpuUse> CpuMeter::over_gauge_window(const Settings& settings) const {
  const auto use = every_tick_.use_over(settings.gauge_window(), cpus_);
  return use ? use : engine_.use();  // one tick that was longer than the window
}

std::optional<CpuUse> CpuMeter::over(const LongWindow& window, const Settings& settings) const {
  return every_second_.use_over(settings.window_of(window.length), cpus_);
}

std::optional<double> LoadGauge::update(std::optional<double> load, Nanos at, const Settings& settings) {
  const Nanos span = at - std::exchange(previous_at_, at);
  if (load) loads_.add(*load, span, settings.gauge_window());
  // A tick too short for the kernel's 10 ms steps has no load of its own, but the window still has one.
  if (const auto mean = loads_.mean()) return mean;
  if (settings.first_sample == FirstSample::kOmit) return std::nullopt;
  return settings.first_sample == FirstSample::kZero ? 0 : -1;
}

std::optional<double> LoadGauge::when_failed(const Settings& settings) {
  return settings.first_sample == FirstSample::kOmit ? std::nullopt : std::optional(-1.0);
}

}  // namespace jvmpulse
