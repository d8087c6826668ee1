#pragma once

#include <string>

#include "model/metric.h"
#include "model/snapshot.h"

namespace jvmpulse {

// The snapshot in Prometheus's text format. Room for `expected_bytes` is taken at once, since a page that
// grows leaves as much again behind as holes in the heap.
std::string render_metrics_page(const Snapshot& snapshot, MetricSet set = MetricSet::kFull,
                                std::size_t expected_bytes = 0);

}  // namespace jvmpulse
