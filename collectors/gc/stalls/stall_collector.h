#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kGcStalls{.name = "jvmpulse_gc_stalls_total",
                                  .type = MetricType::kCounter,
                                  .help =
                                      "Times that a thread waited for ZGC or Shenandoah outside a pause. "
                                      "Pacing counts once for each thread and cycle.",
                                  .labels = {"kind"}};
inline constexpr Metric kGcStallSeconds{.name = "jvmpulse_gc_stall_seconds_total",
                                        .type = MetricType::kCounter,
                                        .help = "Time in stalls, summed over the threads.",
                                        .labels = {"kind"}};
inline constexpr Metric kGcStalledSeconds{.name = "jvmpulse_gc_stalled_seconds_total",
                                          .type = MetricType::kCounter,
                                          .help =
                                              "Time in which at least one thread was stalled. For pacing it "
                                              "is a lower bound: each cycle's most paced thread."};
inline constexpr Metric kGcStallMax{
    .name = "jvmpulse_gc_stall_max_seconds",
    .help =
        "The longest stall of the last minute, or since the log's backlog was read; 0 if there was none."};

Plugin gc_stalls_plugin();

}  // namespace jvmpulse
