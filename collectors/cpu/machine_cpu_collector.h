#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kMachineCpuSeconds{
    .name = "jvmpulse_machine_cpu_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time that all CPUs were busy, idle (with iowait) or stolen by the hypervisor.",
    .labels = {"mode"},
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpus{
    .name = "jvmpulse_machine_cpus", .help = "CPUs that are online.", .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuUsage{.name = "jvmpulse_machine_cpu_usage_cores",
                                         .help = "Cores that were busy, over the last 15 s.",
                                         .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuUtilization{
    .name = "jvmpulse_machine_cpu_utilization_ratio",
    .help = "Busy time over the capacity of the online CPUs, over the last 15 s.",
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuWindowUtilization{
    .name = "jvmpulse_machine_cpu_window_utilization_ratio",
    .help = "The machine's utilisation over a longer window, or as much of it as was watched.",
    .labels = {"window"},
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuLoad{
    .name = "jvmpulse_machine_cpu_load_ratio",
    .help = "Busy over busy plus idle time, as Java's getCpuLoad answers, over the last 15 s.",
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuSteal{
    .name = "jvmpulse_machine_cpu_steal_ratio",
    .help = "Share of the CPUs' capacity that the hypervisor gave to others, over the last 15 s.",
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuPressure{
    .name = "jvmpulse_machine_cpu_pressure_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time in which some runnable task waited for a CPU. Absent on a kernel without PSI.",
    .scope = Scope::kMachine};
inline constexpr Metric kMachineCpuForecast{.name = "jvmpulse_machine_cpu_forecast_cores",
                                            .help = "Forecast of the mean busy cores over the next horizon.",
                                            .labels = {"horizon", "estimate"},
                                            .scope = Scope::kMachine};

Plugin machine_cpu_plugin();

}  // namespace jvmpulse
