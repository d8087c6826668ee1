#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

// Gives how garbage collection has gone lately: on the clock of the ticks, or in a replay on the log's.
Plugin gc_symptoms_step();

// Gives what pauses have cost lately, from the totals of successive ticks.
Plugin pause_burden_step();

}  // namespace jvmpulse
