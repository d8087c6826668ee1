#include "collectors/cpu/process_cpu_collector.h"

#include "collectors/cpu/cpu_meter.h"
#include "collectors/forecast_series.h"
#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

class ProcessCpuCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.process) {
      if (facts.subject != nullptr) report.add(kProcessCpuLoad, LoadGauge::when_failed(settings));
      return facts.process.problem();
    }
    const ProcessReading& process = *facts.process;
    report.add(kProcessCpuSeconds, to_seconds(process.user), {"user"});
    report.add(kProcessCpuSeconds, to_seconds(process.system), {"system"});
    report.add(kProcessResidentMemory, static_cast<double>(process.resident_bytes));

    if (facts.machine) online_cpus_ = facts.machine->cpu.online_cpus;
    report.add(kProcessCpuLoad, load(process, settings));
    // Cores do not depend on the CPU count, so they go on without it.
    for (const CpuBeat& beat : process.beats) observe(beat, settings);
    observe({process.at, process.cpu}, settings);
    const auto use = meter_.over_gauge_window();
    if (!use) return State::warming_up();
    CpuFigures& cpu = figures.cpu.emplace(CpuFigures{.usage_cores = use->process_cores,
                                                     .peak_cores = peak_.max(),
                                                     .next_5s = forecasts_.nearest(settings.forecast)});
    if (figures.entitlement)
      cpu.utilization_ratio = std::min(1.0, cpu.usage_cores / figures.entitlement->cores);
    report_use(cpu, settings, report);
    return State::ok();
  }

  void keep(StateArchive& archive) override { archive.version(1)(forecasts_); }

 private:
  void observe(const CpuBeat& beat, const Settings& settings) {
    const auto tick = meter_.read({.at = beat.at, .process = beat.cpu}, online_cpus_.value_or(1));
    if (!tick) return;
    peak_.add(tick->process_cores, tick->interval, Settings::kPeakWindow);
    forecasts_.observe(tick->process_cores, tick->interval, settings.forecast);
  }

  std::optional<double> load(const ProcessReading& process, const Settings& settings) {
    if (!online_cpus_) return LoadGauge::when_failed(settings);
    return load_gauge_.update(load_.read_process(process.at, process.cpu, *online_cpus_), process.at,
                              settings);
  }

  void report_use(const CpuFigures& cpu, const Settings& settings, Report& report) const {
    report.add(kProcessCpuUsage, cpu.usage_cores);
    report.add(kProcessCpuPeak, cpu.peak_cores);
    report.add(kProcessCpuUtilization, cpu.utilization_ratio);
    for (const LongWindow& window : kLongWindows) {
      if (const auto longer = meter_.over(window)) {
        report.add(kProcessCpuWindowUsage, longer->process_cores, {window.label});
      }
    }
    forecasts_.report(report, kProcessCpuForecast, "process_cpu", settings.forecast);
  }

  std::optional<int> online_cpus_;
  CpuMeter meter_;
  CpuLoad load_;
  LoadGauge load_gauge_;
  MovingWindow peak_;
  HorizonForecasts forecasts_;
};

}  // namespace

Plugin process_cpu_plugin() {
  return {
      .name = "process_cpu",
      .summary = "The process's CPU use and resident memory, with forecasts.",
      .sources = {&Facts::machine, &Facts::process},
      .needs = {&Figures::entitlement},
      .gives = {&Figures::cpu},
      .metrics = {&kProcessCpuSeconds, &kProcessCpuUsage, &kProcessCpuPeak, &kProcessCpuWindowUsage,
                  &kProcessCpuUtilization, &kProcessCpuLoad, &kProcessCpuForecast, &kProcessResidentMemory},
      .make = make_collector<ProcessCpuCollector>};
}

}  // namespace jvmpulse
