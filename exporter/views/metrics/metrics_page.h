#pragma once

#include <string>

#include "model/metric.h"
#include "model/snapshot.h"

namespace jvmpulse {

// The snapshot in Prometheus's text format.
std::string render_metrics_page(const Snapshot& snapshot, MetricSet set = MetricSet::kFull);

}  // namespace jvmpulse
