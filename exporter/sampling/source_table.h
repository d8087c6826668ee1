#pragma once

#include <vector>

#include "exporter/sampling/source.h"

namespace jvmpulse {

// Every source, in the order in which a target's are read.
const std::vector<Source>& all_sources();

}  // namespace jvmpulse
