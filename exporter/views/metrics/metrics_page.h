#pragma once

#include <string>

#include "exporter/snapshot.h"

namespace jvmpulse {

inline constexpr std::string_view kMetricsContentType = "text/plain; version=0.0.4; charset=utf-8";

// The snapshot in Prometheus's text format, with the samples of `at_scrape` added.
std::string render_metrics_page(const Snapshot& snapshot, const Report& at_scrape = {});

}  // namespace jvmpulse
