#pragma once

#include "model/metric.h"

namespace jvmpulse {

inline constexpr Metric kGcPauseSeconds{.name = "jvmpulse_gc_pause_seconds",
                                        .type = MetricType::kHistogram,
                                        .help =
                                            "Every pause, as the GC log or else the JVM's counters time it. "
                                            "Merged pauses fall into the bucket of their mean.",
                                        .labels = {"kind"},
                                        .lean = true};
inline constexpr Metric kGcPauseSource{.name = "jvmpulse_gc_pause_source_info",
                                       .help = "1 for where pauses come from now: log, stdout or counters.",
                                       .labels = {"source"}};
inline constexpr Metric kGcPausesMerged{.name = "jvmpulse_gc_pauses_merged_total",
                                        .type = MetricType::kCounter,
                                        .help =
                                            "Pauses that the counters gave only as a group: their number and "
                                            "total are exact, their single lengths unknown."};
inline constexpr Metric kGcPausesOmitted{.name = "jvmpulse_gc_pauses_omitted",
                                         .help =
                                             "Pauses from before jvmpulse came that the totals leave out, "
                                             "because the log no longer held them all."};
inline constexpr Metric kGcPauseMax{
    .name = "jvmpulse_gc_pause_max_seconds",
    .help =
        "The longest pause of the last minute; 0 if there was none. In jvmpulse's first minute the counters "
        "show only each collector's last pause from before it, so a longer one may be missed.",
    .lean = true};
inline constexpr Metric kGcPauseCauses{.name = "jvmpulse_gc_pause_causes_total",
                                       .type = MetricType::kCounter,
                                       .help =
                                           "Pauses by cause: none if they have none, unknown if the counters "
                                           "no longer had it, other once 32 have been seen.",
                                       .labels = {"kind", "cause"}};
inline constexpr Metric kGcPauseCpu{
    .name = "jvmpulse_gc_pause_cpu_seconds_total",
    .type = MetricType::kCounter,
    .help = "The process's CPU time during pauses. HotSpot logs it in steps of 10 ms.",
    .labels = {"mode"}};
inline constexpr Metric kGcEvacuationFailures{
    .name = "jvmpulse_gc_evacuation_failures_total",
    .type = MetricType::kCounter,
    .help = "Pauses that could not move a live object: failed evacuations, promotions and copies.",
    .lean = true};
inline constexpr Metric kGcPauseTimeRatio{
    .name = "jvmpulse_gc_pause_time_ratio",
    .help =
        "Share of time spent in pauses as of the newest one: over that pause (short) or the last ten (long). "
        "It falls once the next pause is overdue.",
    .labels = {"window"}};
inline constexpr Metric kGcWorkers{.name = "jvmpulse_gc_workers",
                                   .help = "Worker threads in the newest pause that logged their number."};

inline constexpr Metric kGcAllocated{.name = "jvmpulse_gc_allocated_bytes_total",
                                     .type = MetricType::kCounter,
                                     .help =
                                         "Bytes allocated up to the newest collection. For HotSpot, "
                                         "approximated from heap sizes and allocation buffers.",
                                     .lean = true};
inline constexpr Metric kGcPromoted{
    .name = "jvmpulse_gc_promoted_bytes_total",
    .type = MetricType::kCounter,
    .help =
        "Bytes that young pauses moved into the old generation. For G1 without gc+plab, in whole regions."};
inline constexpr Metric kGcCopied{
    .name = "jvmpulse_gc_copied_bytes_total",
    .type = MetricType::kCounter,
    .help = "Bytes that young and mixed pauses copied, the promoted ones included."};
inline constexpr Metric kGcHeapAfter{
    .name = "jvmpulse_gc_heap_after_bytes",
    .help = "Heap in use after the newest collection. From ZGC's counters, an approximation.",
    .lean = true};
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
        "What the GC log did not yield: missing_pause (the counters or the log's own ids tell of it), "
        "unreadable_record, overlong_line, dropped_message (by -Xlog:async), "
        "or break (the file was truncated or removed under the reader).",
    .labels = {"loss"}};
inline constexpr Metric kGcLogSkipped{
    .name = "jvmpulse_gc_log_skipped_bytes_total",
    .type = MetricType::kCounter,
    .help = "Bytes of the GC log that were never read: rotated away first, or left out of a long backlog."};

}  // namespace jvmpulse
