#include "collectors/cpu/machine_cpu_collector.h"

#include "collectors/cpu/cpu_meter.h"
#include "collectors/forecast_series.h"
#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

class MachineCpuCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.machine) {
      report.add(kMachineCpuLoad, LoadGauge::when_failed(settings));
      return facts.machine.problem();
    }
    const MachineReading& machine = *facts.machine;
    MachineFigures& own = figures.machine.emplace(MachineFigures{.cpus = machine.cpu.online_cpus});
    report_counters(machine, report);
    learn(machine, settings);
    const auto load = load_.read_machine(machine.at, machine.cpu.busy, machine.cpu.idle);
    report.add(kMachineCpuLoad, load_gauge_.update(load, machine.at, settings));

    const auto use = meter_.over_gauge_window();
    if (!use) return State::warming_up();
    own.usage_cores = use->machine_ratio * own.cpus;
    own.utilization_ratio = use->machine_ratio;
    own.steal_ratio = steal_share_.mean();
    report.add(kMachineCpuUsage, own.usage_cores);
    report.add(kMachineCpuUtilization, own.utilization_ratio);
    report.add(kMachineCpuSteal, own.steal_ratio);
    for (const LongWindow& window : kLongWindows) {
      if (const auto longer = meter_.over(window)) {
        report.add(kMachineCpuWindowUtilization, longer->machine_ratio, {window.label});
      }
    }
    forecasts_.report(report, kMachineCpuForecast, "machine_cpu", settings.forecast, own.cpus);
    return State::ok();
  }

  void keep(StateArchive& archive) override { archive.version(1)(forecasts_); }

 private:
  static void report_counters(const MachineReading& machine, Report& report) {
    report.add(kMachineCpuSeconds, to_seconds(machine.cpu.busy), {"busy"});
    report.add(kMachineCpuSeconds, to_seconds(machine.cpu.idle), {"idle"});
    report.add(kMachineCpuSeconds, to_seconds(machine.cpu.steal), {"steal"});
    report.add(kMachineCpus, machine.cpu.online_cpus);
    if (machine.pressure) report.add(kMachineCpuPressure, to_seconds(machine.pressure->some));
  }

  void learn(const MachineReading& machine, const Settings& settings) {
    const int cpus = machine.cpu.online_cpus;
    const Nanos stolen = machine.cpu.steal - std::exchange(previous_steal_, machine.cpu.steal);
    const auto tick = meter_.read({.at = machine.at, .machine_busy = machine.cpu.busy}, cpus);
    if (!tick) return;
    // From the ratio, which is capped, so that no glitch of a counter poisons the forecasts.
    forecasts_.observe(tick->machine_ratio * cpus, tick->interval, settings.forecast);
    steal_share_.add(std::min(1.0, ratio_of(stolen, cpus * tick->interval)), tick->interval,
                     Settings::kGaugeWindow);
  }

  CpuMeter meter_;
  CpuLoad load_;
  LoadGauge load_gauge_;
  HorizonForecasts forecasts_;
  MovingWindow steal_share_;
  Nanos previous_steal_{};
};

}  // namespace

Plugin machine_cpu_plugin() {
  return {.name = "machine_cpu",
          .summary = "The machine's CPU use, steal and pressure, with forecasts.",
          .scope = Scope::kMachine,
          .sources = {&Facts::machine},
          .gives = {&Figures::machine},
          .metrics = {&kMachineCpuSeconds, &kMachineCpus, &kMachineCpuUsage, &kMachineCpuUtilization,
                      &kMachineCpuWindowUtilization, &kMachineCpuLoad, &kMachineCpuSteal,
                      &kMachineCpuPressure, &kMachineCpuForecast},
          .make = make_collector<MachineCpuCollector>};
}

}  // namespace jvmpulse
