#pragma once

#include <array>
#include <string_view>

#include "model/metric.h"

namespace jvmpulse {

// Which series are on /metrics. The lean ones are those that the shipped alerts need, and the first that one
// would look at when an alert fires.
enum class MetricSet { kFull, kLean };

bool is_lean(const Metric& metric, const std::array<std::string_view, kMaxLabels>& labels);

}  // namespace jvmpulse
