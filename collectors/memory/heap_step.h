#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Gives the heap's use and its maximum, from whichever source has them.
Plugin heap_step();

}  // namespace jvmpulse
