#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Gives what pauses have cost lately, from the totals of successive ticks.
Plugin pause_burden_step();

}  // namespace jvmpulse
