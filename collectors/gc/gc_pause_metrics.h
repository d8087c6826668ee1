#pragma once

#include "collectors/core/metric.h"

namespace jvmpulse {

inline constexpr Metric kGcPauseSeconds{.name = "jvmpulse_gc_pause_seconds",
                                        .type = MetricType::kHistogram,
                                        .help = "Every pause in the GC log, by its logged duration.",
                                        .labels = {"kind"}};
inline constexpr Metric kGcPauseMax{
    .name = "jvmpulse_gc_pause_max_seconds",
    .help =
        "The longest pause of the last minute, or since the log's backlog was read; 0 if there was none."};
inline constexpr Metric kGcPauseCauses{
    .name = "jvmpulse_gc_pause_causes_total",
    .type = MetricType::kCounter,
    .help = "Pauses by their logged cause: none if the log names none, other once 32 have been seen.",
    .labels = {"kind", "cause"}};
inline constexpr Metric kGcPauseCpu{
    .name = "jvmpulse_gc_pause_cpu_seconds_total",
    .type = MetricType::kCounter,
    .help = "The process's CPU time during pauses. HotSpot logs it in steps of 10 ms.",
    .labels = {"mode"}};
inline constexpr Metric kGcEvacuationFailures{
    .name = "jvmpulse_gc_evacuation_failures_total",
    .type = MetricType::kCounter,
    .help = "Pauses that could not move a live object: failed evacuations, promotions and copies."};
inline constexpr Metric kGcPauseTimeRatio{
    .name = "jvmpulse_gc_pause_time_ratio",
    .help =
        "Share of time spent in pauses as of the newest one: over that pause (short) or the last ten (long).",
    .labels = {"window"}};
inline constexpr Metric kGcWorkers{.name = "jvmpulse_gc_workers",
                                   .help = "Worker threads in the newest pause that logged their number."};

inline constexpr Metric kGcAllocated{
    .name = "jvmpulse_gc_allocated_bytes_total",
    .type = MetricType::kCounter,
    .help =
        "Bytes allocated up to the newest collection. For HotSpot, approximated from the logged heap sizes."};
inline constexpr Metric kGcPromoted{
    .name = "jvmpulse_gc_promoted_bytes_total",
    .type = MetricType::kCounter,
    .help =
        "Bytes that young pauses moved into the old generation. For G1 without gc+plab, in whole regions."};
inline constexpr Metric kGcCopied{
    .name = "jvmpulse_gc_copied_bytes_total",
    .type = MetricType::kCounter,
    .help = "Bytes that young and mixed pauses copied, the promoted ones included."};
inline constexpr Metric kGcHeapAfter{.name = "jvmpulse_gc_heap_after_bytes",
                                     .help = "Heap in use after the newest collection."};
inline constexpr Metric kGcHeapLive{.name = "jvmpulse_gc_heap_live_bytes",
                                    .help =
                                        "Heap in use after the newest collection that reclaimed old objects: "
                                        "an upper estimate of live data."};
inline constexpr Metric kGcHeapCapacity{.name = "jvmpulse_gc_heap_capacity_bytes",
                                        .help = "Heap committed after the newest collection."};
inline constexpr Metric kGcHeapLimit{.name = "jvmpulse_gc_heap_limit_bytes",
                                     .help = "The heap's maximum size, as the GC log's header states it."};

inline constexpr Metric kGcLogBehind{.name = "jvmpulse_gc_log_behind_bytes",
                                     .help = "Bytes of the GC log that are written but not yet read."};
inline constexpr Metric kGcLogLosses{
    .name = "jvmpulse_gc_log_losses_total",
    .type = MetricType::kCounter,
    .help =
        "What the GC log did not yield: unreadable_record, overlong_line, dropped_message (by -Xlog:async), "
        "or break (the file was truncated or removed under the reader).",
    .labels = {"loss"}};
inline constexpr Metric kGcLogSkipped{
    .name = "jvmpulse_gc_log_skipped_bytes_total",
    .type = MetricType::kCounter,
    .help = "Bytes of the GC log that were never read: rotated away first, or left out of a long backlog."};

}  // namespace jvmpulse
