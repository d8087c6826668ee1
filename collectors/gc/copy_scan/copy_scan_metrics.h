#pragma once

#include "model/metric.h"

namespace jvmpulse {

// The exporter's collector and the library's Collectable both export these. `source` is openj9_tgc,
// openj9_verbose, g1 or native.

inline constexpr Metric kCopyScanRatio{
    .name = "jvmpulse_copy_scan_ratio",
    .help =
        "Slots that led to a copy over slots scanned, in the newest copying collection. For g1 an analogue: "
        "roots found over slots in scanned cards from JDK 21, before that bytes copied over bytes collected.",
    .labels = {"source"}};
inline constexpr Metric kCopyScanRunning{
    .name = "jvmpulse_copy_scan_running_ratio",
    .help =
        "Share of the GC workers that had work in the newest copying collection; low means that they starve. "
        "For g1 an analogue: the workers' time outside Termination over the time that they were given.",
    .labels = {"source"}};
inline constexpr Metric kCopyScanWorkers{
    .name = "jvmpulse_copy_scan_workers",
    .help = "Mean number of GC workers in the newest copying collection.",
    .labels = {"source"}};
inline constexpr Metric kCopyScanFactor{
    .name = "jvmpulse_copy_scan_scaling_factor",
    .help =
        "Running share times copy/scan ratio of the newest copying collection, 0 to 1: low if workers starve "
        "or "
        "little is copied. For g1 an analogue, not comparable with OpenJ9's.",
    .labels = {"source"}};
inline constexpr Metric kCopyScanLowestFactor{
    .name = "jvmpulse_copy_scan_lowest_scaling_factor",
    .help = "Scaling factor of the worst of up to 16 slices of equal work in the newest copying collection.",
    .labels = {"source"}};
inline constexpr Metric kCopyScanRatioForecast{
    .name = "jvmpulse_copy_scan_forecast_ratio",
    .help = "Forecast of the next copying collection's copy/scan ratio. For g1 an analogue.",
    .labels = {"source", "estimate"}};
inline constexpr Metric kCopyScanFactorForecast{
    .name = "jvmpulse_copy_scan_scaling_factor_forecast",
    .help = "Forecast of the next copying collection's scaling factor. For g1 an analogue.",
    .labels = {"source", "estimate"}};

}  // namespace jvmpulse
