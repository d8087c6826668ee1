#pragma once

#include <string>

#include "exporter/snapshot.h"

namespace jvmpulse {

// The snapshot in Prometheus's text format.
std::string render_metrics_page(const Snapshot& snapshot);

}  // namespace jvmpulse
