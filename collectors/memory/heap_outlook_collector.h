#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// When the next collection comes, and when a growing heap will be full. It reads the rows jvm_stats and
// gc_forecasts.
Plugin heap_outlook_plugin();

}  // namespace jvmpulse
