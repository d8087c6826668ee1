#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kThreads{.name = "jvmpulse_threads",
                                 .help = "Living threads, by role (gc, jit, vm or app) and pool.",
                                 .labels = {"role", "pool"}};
inline constexpr Metric kThreadCpuSeconds{
    .name = "jvmpulse_thread_cpu_seconds_total",
    .type = MetricType::kCounter,
    .help = "CPU time of a pool's threads. Pool unattributed has what threads used unseen before they ended.",
    .labels = {"role", "pool"},
    .lean = true};
inline constexpr Metric kThreadRunqueueSeconds{
    .name = "jvmpulse_thread_runqueue_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time that a pool's threads were ready to run but had no CPU. Absent without schedstat.",
    .labels = {"role", "pool"}};
inline constexpr Metric kThreadCpuUsage{.name = "jvmpulse_thread_cpu_usage_cores",
                                        .help = "Cores that a pool used, over the last 15 s.",
                                        .labels = {"role", "pool"}};
inline constexpr Metric kThreadDutyCycle{
    .name = "jvmpulse_thread_duty_cycle_ratio",
    .help = "Share of the last 15 s spent on a CPU: by the pool's mean thread, and by its busiest (max).",
    .labels = {"role", "pool", "stat"},
    .lean = true,
    .lean_leaves_out = {"stat", "mean"}};
inline constexpr Metric kThreadsWaitingForCpu{
    .name = "jvmpulse_threads_waiting_for_cpu",
    .help = "Mean number of threads that were ready to run but had no CPU, over the last 15 s."};
inline constexpr Metric kThreadCpuForecast{
    .name = "jvmpulse_thread_cpu_forecast_cores",
    .help = "Forecast of the mean cores that a pool will use over the next horizon.",
    .labels = {"role", "pool", "horizon", "estimate"}};
inline constexpr Metric kRoleCpuForecast{
    .name = "jvmpulse_role_cpu_forecast_cores",
    .help = "Forecast of the mean cores that a role's threads will use over the next horizon.",
    .labels = {"role", "horizon", "estimate"}};
inline constexpr Metric kThreadSweeps{
    .name = "jvmpulse_thread_sweeps_total",
    .type = MetricType::kCounter,
    .help = "Ticks in which every thread was read, rather than only those that ran lately."};

Plugin threads_plugin();

}  // namespace jvmpulse
