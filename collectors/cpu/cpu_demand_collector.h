#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// The CPU limit that the process has needed lately. It reads the row entitlement.
Plugin cpu_demand_plugin();

}  // namespace jvmpulse
