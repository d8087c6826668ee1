#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

// The names and labels of client_java 1.x, for dashboards written against those. docs/drop-in.md lists what
// is absent.

inline constexpr Metric kClientMemoryUsed{
    .name = "jvm_memory_used_bytes", .help = "Bytes in use in a memory area.", .labels = {"area"}};
inline constexpr Metric kClientMemoryCommitted{
    .name = "jvm_memory_committed_bytes", .help = "Bytes committed to a memory area.", .labels = {"area"}};
inline constexpr Metric kClientMemoryMax{.name = "jvm_memory_max_bytes",
                                         .help = "The limit of a memory area; -1 if it has none.",
                                         .labels = {"area"}};
inline constexpr Metric kClientPoolUsed{
    .name = "jvm_memory_pool_used_bytes", .help = "Bytes in use in a memory pool.", .labels = {"pool"}};
inline constexpr Metric kClientPoolCommitted{.name = "jvm_memory_pool_committed_bytes",
                                             .help = "Bytes committed to a memory pool.",
                                             .labels = {"pool"}};
inline constexpr Metric kClientPoolMax{.name = "jvm_memory_pool_max_bytes",
                                       .help = "The limit of a memory pool; -1 if it has none.",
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
inline constexpr Metric kClientMemoryInit{
    .name = "jvm_memory_init_bytes", .help = "Bytes that a memory area began with.", .labels = {"area"}};
inline constexpr Metric kClientPendingFinalizers{.name = "jvm_memory_objects_pending_finalization",
                                                 .help = "Objects that await finalisation."};
inline constexpr Metric kClientPoolInit{
    .name = "jvm_memory_pool_init_bytes", .help = "Bytes that a memory pool began with.", .labels = {"pool"}};
inline constexpr Metric kClientPoolAllocated{
    .name = "jvm_memory_pool_allocated_bytes_total",
    .type = MetricType::kCounter,
    .help = "Bytes allocated in a memory pool. Outside eden an estimate: its growth from tick to tick.",
    .labels = {"pool"}};
inline constexpr Metric kClientCollectedUsed{
    .name = "jvm_memory_pool_collection_used_bytes",
    .help = "Bytes in use in a pool after its last collection, as the next tick found it.",
    .labels = {"pool"}};
inline constexpr Metric kClientCollectedCommitted{
    .name = "jvm_memory_pool_collection_committed_bytes",
    .help = "Bytes committed to a pool after its last collection.",
    .labels = {"pool"}};
inline constexpr Metric kClientCollectedMax{
    .name = "jvm_memory_pool_collection_max_bytes",
    .help = "The limit of a pool after its last collection; -1 if it has none.",
    .labels = {"pool"}};
inline constexpr Metric kClientCollectedInit{.name = "jvm_memory_pool_collection_init_bytes",
                                             .help = "Bytes that a collected pool began with.",
                                             .labels = {"pool"}};
inline constexpr Metric kClientBufferUsed{.name = "jvm_buffer_pool_used_bytes",
                                          .help = "Bytes that the buffers of a pool take.",
                                          .labels = {"pool"}};
inline constexpr Metric kClientBufferCapacity{.name = "jvm_buffer_pool_capacity_bytes",
                                              .help = "The capacity of the buffers of a pool.",
                                              .labels = {"pool"}};
inline constexpr Metric kClientBuffers{
    .name = "jvm_buffer_pool_used_buffers", .help = "Buffers in a pool.", .labels = {"pool"}};
inline constexpr Metric kClientThreadStates{
    .name = "jvm_threads_state", .help = "Java threads in each state.", .labels = {"state"}};
inline constexpr Metric kClientDeadlocked{
    .name = "jvm_threads_deadlocked",
    .help = "Threads in a cycle of waits for monitors or ownable synchronizers."};
inline constexpr Metric kClientDeadlockedOnMonitors{
    .name = "jvm_threads_deadlocked_monitor", .help = "Threads in a cycle of waits for monitors alone."};
inline constexpr Metric kClientRuntime{.name = "jvm_runtime_info",
                                       .help = "The Java runtime; always 1.",
                                       .labels = {"runtime", "vendor", "version"}};
inline constexpr Metric kClientProcessCpu{.name = "process_cpu_seconds_total",
                                          .type = MetricType::kCounter,
                                          .help = "CPU time of the JVM's process."};
inline constexpr Metric kClientProcessStart{.name = "process_start_time_seconds",
                                            .help = "When the JVM started, since the Unix epoch."};
inline constexpr Metric kClientOpenFiles{.name = "process_open_fds",
                                         .help = "File descriptors that the JVM has open."};
inline constexpr Metric kClientMaxFiles{.name = "process_max_fds",
                                        .help = "The most file descriptors that the JVM may have."};
inline constexpr Metric kClientResident{.name = "process_resident_memory_bytes",
                                        .help = "Resident memory of the JVM's process."};
inline constexpr Metric kClientVirtual{.name = "process_virtual_memory_bytes",
                                       .help = "Address space of the JVM's process."};

Plugin client_java_plugin();

}  // namespace jvmpulse
