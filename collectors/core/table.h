#pragma once

#include <vector>

#include "collectors/core/collector.h"

namespace jvmpulse {

// Every collector, in the order in which they run.
std::vector<Plugin> all_plugins();

}  // namespace jvmpulse
