#pragma once

#include <vector>

#include "collectors/plugin.h"

namespace jvmpulse {

// Every collector and internal step. What each needs decides the order in which they run; see plan.h.
std::vector<Plugin> all_plugins();

// Those that users know: all but the internal steps.
std::vector<Plugin> all_collectors();

}  // namespace jvmpulse
