#pragma once

#include "exporter/commands/brief_sampling.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

// Validates the configuration, samples, and prints what can be read of each target and how to get the rest.
// Returns the exit status. Throws ConfigError.
int check(const ConfigOrigin& origin, const BriefOptions& options);

}  // namespace jvmpulse
