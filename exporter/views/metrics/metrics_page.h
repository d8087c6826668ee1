#pragma once

#include <string>

#include "base/text_sink.h"
#include "model/metric.h"
#include "model/snapshot.h"

namespace jvmpulse {

struct PageOptions {
  MetricSet set = MetricSet::kFull;
  // Whether jvm_*, process_* and system_* say whose they are, as a scrape of the JVM itself would.
  bool drop_in_labels = false;
};

// The snapshot in Prometheus's text format.
void write_metrics_page(const Snapshot& snapshot, PageOptions options, const TextSink& sink);
std::string render_metrics_page(const Snapshot& snapshot, PageOptions options = {});

}  // namespace jvmpulse
