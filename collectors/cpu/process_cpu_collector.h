#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kProcessCpuSeconds{
    .name = "jvmpulse_process_cpu_seconds_total",
    .type = MetricType::kCounter,
    .help =
        "CPU time that the process used, in user and system mode. From 500 threads on, the sum is current "
        "but the split is up to 10 samples old.",
    .labels = {"mode"},
    .lean = true};
inline constexpr Metric kProcessCpuUsage{.name = "jvmpulse_process_cpu_usage_cores",
                                         .help = "Cores that the process used, over the last 15 s."};
inline constexpr Metric kProcessCpuPeak{.name = "jvmpulse_process_cpu_peak_cores",
                                        .help =
                                            "The most cores used in any one second of the last minute, or in "
                                            "any one --sample.interval if that is given."};
inline constexpr Metric kProcessCpuWindowUsage{
    .name = "jvmpulse_process_cpu_window_usage_cores",
    .help = "Cores that the process used over a longer window, or as much of it as was watched.",
    .labels = {"window"}};
inline constexpr Metric kProcessCpuUtilization{
    .name = "jvmpulse_process_cpu_utilization_ratio",
    .help = "Cores used over the last 15 s, as a share of the cores that the process is entitled to."};
inline constexpr Metric kProcessCpuLoad{
    .name = "jvmpulse_process_cpu_load_ratio",
    .help =
        "Share of all online CPUs used, as Java's getProcessCpuLoad answers on a host, over the last 15 s."};
inline constexpr Metric kProcessCpuForecast{
    .name = "jvmpulse_process_cpu_forecast_cores",
    .help = "Forecast of the mean cores that the process will use over the next horizon.",
    .labels = {"horizon", "estimate"},
    .lean = true,
    .lean_leaves_out = {"estimate", "planning"}};
inline constexpr Metric kProcessResidentMemory{
    .name = "jvmpulse_process_resident_memory_bytes", .help = "The process's resident memory.", .lean = true};

Plugin process_cpu_plugin();

}  // namespace jvmpulse
