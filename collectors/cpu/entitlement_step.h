#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Gives the CPU limits, and the one that binds. That is unknown where the cgroup cannot be seen, since a
// quota may hide there, unless an override is configured.
Plugin entitlement_step();

}  // namespace jvmpulse
