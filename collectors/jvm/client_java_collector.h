#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// The hsperfdata figures under the names and labels of client_java 1.x, for dashboards written against those.
// A series whose meaning would differ is left out: the non-heap total, for one, lacks the code cache here.

inline constexpr Metric kClientMemoryUsed{.name = "jvm_memory_used_bytes",
                                          .help = "Bytes in use in a memory area. Only the heap.",
                                          .labels = {"area"}};
inline constexpr Metric kClientMemoryCommitted{.name = "jvm_memory_committed_bytes",
                                               .help = "Bytes committed to a memory area. Only the heap.",
                                               .labels = {"area"}};
inline constexpr Metric kClientMemoryMax{
    .name = "jvm_memory_max_bytes", .help = "The limit of a memory area. Only the heap.", .labels = {"area"}};
inline constexpr Metric kClientPoolUsed{
    .name = "jvm_memory_pool_used_bytes", .help = "Bytes in use in a memory pool.", .labels = {"pool"}};
inline constexpr Metric kClientPoolCommitted{.name = "jvm_memory_pool_committed_bytes",
                                             .help = "Bytes committed to a memory pool.",
                                             .labels = {"pool"}};
inline constexpr Metric kClientPoolMax{.name = "jvm_memory_pool_max_bytes",
                                       .help = "The limit of a memory pool, where it has one.",
                                       .labels = {"pool"}};
inline constexpr Metric kClientCollections{.name = "jvm_gc_collection_seconds",
                                           .type = MetricType::kSummary,
                                           .help = "Time in the pauses of one garbage collector.",
                                           .labels = {"gc"}};
inline constexpr Metric kClientThreads{.name = "jvm_threads_current", .help = "Live Java threads."};
inline constexpr Metric kClientDaemonThreads{.name = "jvm_threads_daemon",
                                             .help = "Live Java threads that are daemons."};
inline constexpr Metric kClientPeakThreads{.name = "jvm_threads_peak",
                                           .help = "The most Java threads that have been live at once."};
inline constexpr Metric kClientThreadsStarted{
    .name = "jvm_threads_started_total", .type = MetricType::kCounter, .help = "Java threads started."};
inline constexpr Metric kClientClasses{.name = "jvm_classes_currently_loaded",
                                       .help = "Classes that are loaded now."};
inline constexpr Metric kClientClassesLoaded{
    .name = "jvm_classes_loaded_total", .type = MetricType::kCounter, .help = "Classes loaded."};
inline constexpr Metric kClientClassesUnloaded{
    .name = "jvm_classes_unloaded_total", .type = MetricType::kCounter, .help = "Classes unloaded."};
inline constexpr Metric kClientCompilationSeconds{.name = "jvm_compilation_time_seconds_total",
                                                  .type = MetricType::kCounter,
                                                  .help = "Elapsed time of compilations."};

Plugin client_java_plugin();

}  // namespace jvmpulse
