#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

// The names and labels that Micrometer's JVM and system binders have in its Prometheus registry, for
// dashboards written against those. docs/drop-in.md lists what is absent.

inline constexpr Metric kMeterInfo{
    .name = "jvm_info", .help = "The Java runtime; always 1.", .labels = {"runtime", "vendor", "version"}};
inline constexpr Metric kMeterMemoryUsed{
    .name = "jvm_memory_used_bytes", .help = "Bytes in use in a memory pool.", .labels = {"area", "id"}};
inline constexpr Metric kMeterMemoryCommitted{.name = "jvm_memory_committed_bytes",
                                              .help = "Bytes committed to a memory pool.",
                                              .labels = {"area", "id"}};
inline constexpr Metric kMeterMemoryMax{.name = "jvm_memory_max_bytes",
                                        .help = "The limit of a memory pool; -1 if it has none.",
                                        .labels = {"area", "id"}};
inline constexpr Metric kMeterUsageAfterGc{
    .name = "jvm_memory_usage_after_gc",
    .help = "Share of the long-lived pool in use after the last collection, from 0 to 1.",
    .labels = {"area", "pool"}};
inline constexpr Metric kMeterBuffers{
    .name = "jvm_buffer_count_buffers", .help = "Buffers in a pool.", .labels = {"id"}};
inline constexpr Metric kMeterBufferUsed{.name = "jvm_buffer_memory_used_bytes",
                                         .help = "Bytes that the buffers of a pool take.",
                                         .labels = {"id"}};
inline constexpr Metric kMeterBufferCapacity{.name = "jvm_buffer_total_capacity_bytes",
                                             .help = "The capacity of the buffers of a pool.",
                                             .labels = {"id"}};
inline constexpr Metric kMeterPauses{.name = "jvm_gc_pause_seconds",
                                     .type = MetricType::kSummary,
                                     .help = "Time in GC pauses since jvmpulse started.",
                                     .labels = {"action", "cause", "gc"}};
inline constexpr Metric kMeterLongestPause{.name = "jvm_gc_pause_seconds_max",
                                           .help = "The longest GC pause of the last one to two minutes.",
                                           .labels = {"action", "cause", "gc"}};
inline constexpr Metric kMeterConcurrentPhases{
    .name = "jvm_gc_concurrent_phase_time_seconds",
    .type = MetricType::kSummary,
    .help = "Time in G1's remark and cleanup pauses since jvmpulse started, from JDK 20.",
    .labels = {"action", "cause", "gc"}};
inline constexpr Metric kMeterLongestConcurrentPhase{
    .name = "jvm_gc_concurrent_phase_time_seconds_max",
    .help = "The longest of those pauses in the last one to two minutes.",
    .labels = {"action", "cause", "gc"}};
inline constexpr Metric kMeterLiveData{
    .name = "jvm_gc_live_data_size_bytes",
    .help =
        "Bytes in the long-lived pool after its last collection, as the next tick found it. Under "
        "Shenandoah it is from the GC log, and one cycle late."};
inline constexpr Metric kMeterMaxData{.name = "jvm_gc_max_data_size_bytes",
                                      .help = "The limit of the long-lived pool."};
inline constexpr Metric kMeterAllocated{.name = "jvm_gc_memory_allocated_bytes_total",
                                        .type = MetricType::kCounter,
                                        .help = "Bytes allocated on the heap, as of the last collection."};
inline constexpr Metric kMeterPromoted{
    .name = "jvm_gc_memory_promoted_bytes_total",
    .type = MetricType::kCounter,
    .help = "Growth of the old generation from tick to tick, an estimate of what was promoted."};
inline constexpr Metric kMeterOverhead{
    .name = "jvm_gc_overhead", .help = "Share of the last 5 minutes spent in GC pauses, from 0 to 1."};
inline constexpr Metric kMeterClasses{.name = "jvm_classes_loaded_classes",
                                      .help = "Classes that are loaded now."};
inline constexpr Metric kMeterClassesUnloaded{
    .name = "jvm_classes_unloaded_classes_total", .type = MetricType::kCounter, .help = "Classes unloaded."};
inline constexpr Metric kMeterCompilation{.name = "jvm_compilation_time_ms_total",
                                          .type = MetricType::kCounter,
                                          .help = "Elapsed time of compilations, in milliseconds.",
                                          .labels = {"compiler"}};
inline constexpr Metric kMeterThreads{.name = "jvm_threads_live_threads", .help = "Live Java threads."};
inline constexpr Metric kMeterDaemonThreads{.name = "jvm_threads_daemon_threads",
                                            .help = "Live Java threads that are daemons."};
inline constexpr Metric kMeterPeakThreads{.name = "jvm_threads_peak_threads",
                                          .help = "The most Java threads that have been live at once."};
inline constexpr Metric kMeterThreadsStarted{.name = "jvm_threads_started_threads_total",
                                             .type = MetricType::kCounter,
                                             .help = "Java threads started."};
inline constexpr Metric kMeterThreadStates{
    .name = "jvm_threads_states_threads", .help = "Java threads in each state.", .labels = {"state"}};
inline constexpr Metric kMeterProcessCpu{
    .name = "process_cpu_usage",
    .help = "Share of its processors that the JVM's process used over the last 15 s."};
inline constexpr Metric kMeterProcessCpuTime{.name = "process_cpu_time_ns_total",
                                             .type = MetricType::kCounter,
                                             .help = "CPU time of the JVM's process, in nanoseconds."};
inline constexpr Metric kMeterOpenFiles{.name = "process_files_open_files",
                                        .help = "File descriptors that the JVM has open."};
inline constexpr Metric kMeterMaxFiles{.name = "process_files_max_files",
                                       .help = "The most file descriptors that the JVM may have."};
inline constexpr Metric kMeterProcessStart{.name = "process_start_time_seconds",
                                           .help = "When the JVM started, since the Unix epoch."};
inline constexpr Metric kMeterUptime{.name = "process_uptime_seconds", .help = "Time since the JVM started."};
inline constexpr Metric kMeterProcessors{.name = "system_cpu_count",
                                         .help = "Processors available to the JVM."};
inline constexpr Metric kMeterSystemCpu{.name = "system_cpu_usage",
                                        .help = "Share of the machine's CPU time in use over the last 15 s."};

Plugin micrometer_plugin();

}  // namespace jvmpulse
