#pragma once

#include <string>

#include "model/metric.h"
#include "model/snapshot.h"

namespace jvmpulse {

struct PageOptions {
  MetricSet set = MetricSet::kFull;
  // Whether jvm_*, process_* and system_* say whose they are, as a scrape of the JVM itself would.
  bool drop_in_labels = false;
};

// The snapshot in Prometheus's text format. Room for `expected_bytes` is taken at once, since a page that
// grows leaves as much again behind as holes in the heap.
std::string render_metrics_page(const Snapshot& snapshot, PageOptions options = {},
                                std::size_t expected_bytes = 0);

}  // namespace jvmpulse
