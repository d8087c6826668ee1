#pragma once

#include <memory>

#include "base/slow_lane.h"
#include "exporter/views/metrics/metrics_route.h"

namespace jvmpulse {

// If a scrape is due within `interval`, prepares the snapshot's page, and a long one on the slow lane. A
// scrape that comes first, or finds it failed, renders the page itself.
[[nodiscard]] TaskHandle render_ahead_if_due(const TaskGroup& tasks,
                                             std::shared_ptr<const MetricsRoute> route,
                                             std::shared_ptr<const Snapshot> snapshot, Nanos interval,
                                             PageOptions options);

}  // namespace jvmpulse
