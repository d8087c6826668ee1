#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kBuildInfo{.name = "jvmpulse_build_info",
                                   .help = "1, with jvmpulse's version and the compiler's.",
                                   .labels = {"version", "compiler"},
                                   .scope = Scope::kMachine,
                                   .lean = true};
inline constexpr Metric kExporterCpuSeconds{.name = "jvmpulse_exporter_cpu_seconds_total",
                                            .type = MetricType::kCounter,
                                            .help = "CPU time that jvmpulse itself used.",
                                            .scope = Scope::kMachine};
inline constexpr Metric kExporterResidentMemory{.name = "jvmpulse_exporter_resident_memory_bytes",
                                                .help = "jvmpulse's own resident memory.",
                                                .scope = Scope::kMachine};
inline constexpr Metric kDroppedLogLines{
    .name = "jvmpulse_exporter_log_lines_dropped_total",
    .type = MetricType::kCounter,
    .help = "Lines of jvmpulse's own log that were dropped because standard error did not take them.",
    .scope = Scope::kMachine};

Plugin exporter_plugin();

}  // namespace jvmpulse
