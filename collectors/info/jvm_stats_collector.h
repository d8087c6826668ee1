#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kHeapUsed{
    .name = "jvmpulse_heap_used_bytes",
    .help = "Heap in use, garbage included. Under Parallel and Serial on JDK 25, as of the last collection.",
    .lean = true};
inline constexpr Metric kHeapCommitted{.name = "jvmpulse_heap_committed_bytes",
                                       .help = "Heap that the JVM has taken from the system."};
inline constexpr Metric kHeapMax{
    .name = "jvmpulse_heap_max_bytes", .help = "The most that the heap may grow to.", .lean = true};
inline constexpr Metric kHeapPoolUsed{
    .name = "jvmpulse_heap_pool_used_bytes",
    .help = "Bytes in use in one part of the heap: eden, survivor, young or old.",
    .labels = {"pool"}};
inline constexpr Metric kHeapPoolCommitted{.name = "jvmpulse_heap_pool_committed_bytes",
                                           .help = "Bytes committed to one part of the heap.",
                                           .labels = {"pool"}};
inline constexpr Metric kHeapPoolMax{
    .name = "jvmpulse_heap_pool_max_bytes",
    .help = "The most that one part of the heap may grow to; absent where it has no limit of its own.",
    .labels = {"pool"}};
inline constexpr Metric kMetaspaceUsed{.name = "jvmpulse_metaspace_used_bytes",
                                       .help = "Class metadata in use, as of the last collection."};
inline constexpr Metric kMetaspaceCommitted{
    .name = "jvmpulse_metaspace_committed_bytes",
    .help = "Memory committed to class metadata, as of the last collection."};
inline constexpr Metric kClassSpaceUsed{
    .name = "jvmpulse_class_space_used_bytes",
    .help = "Bytes in use in the compressed class space, a part of the metaspace."};
inline constexpr Metric kClassSpaceCommitted{.name = "jvmpulse_class_space_committed_bytes",
                                             .help = "Bytes committed to the compressed class space."};
inline constexpr Metric kClassSpaceMax{.name = "jvmpulse_class_space_max_bytes",
                                       .help = "The most that the compressed class space may grow to."};
inline constexpr Metric kGcCollections{
    .name = "jvmpulse_gc_collections_total",
    .type = MetricType::kCounter,
    .help =
        "Pauses as the JVM counts them, with no GC log needed: young (mixed included), full, concurrent "
        "(those "
        "within a concurrent cycle) or, for CMS, old. Absent for Shenandoah.",
    .labels = {"kind"}};
inline constexpr Metric kGcCollectionSeconds{
    .name = "jvmpulse_gc_collection_seconds_total",
    .type = MetricType::kCounter,
    .help = "Time in the pauses that jvmpulse_gc_collections_total counts.",
    .labels = {"kind"},
    .lean = true};
inline constexpr Metric kSafepoints{
    .name = "jvmpulse_safepoints_total",
    .type = MetricType::kCounter,
    .help = "Stops of all Java threads, for collections and for any other cause."};
inline constexpr Metric kSafepointSeconds{
    .name = "jvmpulse_safepoint_seconds_total", .type = MetricType::kCounter, .help = "Time in safepoints."};
inline constexpr Metric kSafepointSyncSeconds{.name = "jvmpulse_safepoint_sync_seconds_total",
                                              .type = MetricType::kCounter,
                                              .help = "Time spent waiting for threads to reach safepoints."};
inline constexpr Metric kJavaThreads{
    .name = "jvmpulse_java_threads",
    .help = "Live Java threads, without the JVM's own and without virtual ones."};
inline constexpr Metric kJavaDaemonThreads{.name = "jvmpulse_java_threads_daemon",
                                           .help = "Live Java threads that are daemons."};
inline constexpr Metric kJavaPeakThreads{.name = "jvmpulse_java_threads_peak",
                                         .help = "The most Java threads that have been live at once."};
inline constexpr Metric kJavaThreadsStarted{.name = "jvmpulse_java_threads_started_total",
                                            .type = MetricType::kCounter,
                                            .help = "Java threads started."};
inline constexpr Metric kClassesLoaded{.name = "jvmpulse_classes_loaded_total",
                                       .type = MetricType::kCounter,
                                       .help = "Classes loaded, those from the shared archive included."};
inline constexpr Metric kClassesUnloaded{
    .name = "jvmpulse_classes_unloaded_total", .type = MetricType::kCounter, .help = "Classes unloaded."};
inline constexpr Metric kJitCompilations{.name = "jvmpulse_jit_compilations_total",
                                         .type = MetricType::kCounter,
                                         .help = "Compilations by the JIT."};
inline constexpr Metric kJitCompilationSeconds{
    .name = "jvmpulse_jit_compilation_seconds_total",
    .type = MetricType::kCounter,
    .help = "Elapsed time of compilations, which is not their CPU time."};

Plugin jvm_stats_plugin();

}  // namespace jvmpulse
