#pragma once

#include "exporter/config/config_origin.h"

namespace jvmpulse {

inline constexpr int kExitNoTarget = 3;

// Validates the configuration, samples for `duration`, and prints what can be read of each target and how to
// get the rest. Returns 0 or kExitNoTarget. Throws ConfigError.
int check(const ConfigOrigin& origin, Nanos duration);

}  // namespace jvmpulse
