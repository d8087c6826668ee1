#pragma once

#include "collectors/core/metric.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

inline constexpr Metric kSnapshotAge{.name = "jvmpulse_snapshot_age_seconds",
                                     .help = "How long ago the values on this page were sampled.",
                                     .scope = Scope::kMachine};
inline constexpr Metric kSampleInterval{.name = "jvmpulse_sample_interval_seconds",
                                        .help = "The configured time between samples.",
                                        .scope = Scope::kMachine};
inline constexpr Metric kReloadSuccessful{
    .name = "jvmpulse_config_last_reload_successful",
    .help = "0 if the last reload was refused, so that an older configuration is running; else 1.",
    .scope = Scope::kMachine};

// Samples and serves until SIGTERM or SIGINT, and reloads on SIGHUP. Throws if it cannot start.
void serve(const ConfigOrigin& origin);

}  // namespace jvmpulse
