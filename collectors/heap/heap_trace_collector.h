#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kHeapTraced{
    .name = "jvmpulse_heap_traced_bytes",
    .help =
        "What was reachable in the heap at the latest trace. An estimate, the rougher the less was covered."};
inline constexpr Metric kHeapHolder{
    .name = "jvmpulse_heap_holder_bytes",
    .help = "What the latest trace first reached through each of the ten largest holders. An estimate.",
    .labels = {"holder"}};
inline constexpr Metric kHeapTraceCoverage{
    .name = "jvmpulse_heap_trace_coverage_ratio",
    .help = "Share of the heap's objects that the latest trace read. It estimated the rest from those."};
inline constexpr Metric kHeapTraceAge{
    .name = "jvmpulse_heap_trace_age_seconds",
    .help = "Age of the latest trace of the heap. A heap that does not grow is seldom traced."};
inline constexpr Metric kHeapTraces{.name = "jvmpulse_heap_traces_total",
                                    .type = MetricType::kCounter,
                                    .help = "Traces of the heap that were completed."};
inline constexpr Metric kHeapTraceCpu{.name = "jvmpulse_heap_trace_cpu_seconds_total",
                                      .type = MetricType::kCounter,
                                      .help = "CPU time that jvmpulse spent on those traces."};

// Decides when the heap is traced, and exports what the latest trace found.
Plugin heap_trace_plugin();

// Gives what all the traces have shown, whoever asked for them.
Plugin leaks_step();

}  // namespace jvmpulse
