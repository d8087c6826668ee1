#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Gives the one stream of pauses that every collector of GC reads.
Plugin pause_stream_step();

}  // namespace jvmpulse
