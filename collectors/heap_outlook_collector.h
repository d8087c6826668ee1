#pragma once

#include "collectors/collector.h"

namespace jvmpulse {

// When the next collection comes, and when a growing heap will be full. It reads the rows gc_forecasts and,
// where the log does not state the heap's maximum, jvm_stats.
Plugin heap_outlook_plugin();

}  // namespace jvmpulse
