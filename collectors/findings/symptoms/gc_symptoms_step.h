#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Gives how garbage collection has gone lately: on the clock of the ticks, or in a replay on the log's.
Plugin gc_symptoms_step();

}  // namespace jvmpulse
