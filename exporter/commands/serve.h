#pragma once

#include "exporter/config/config_origin.h"

namespace jvmpulse {

// Samples and serves until SIGTERM or SIGINT, and reloads on SIGHUP. Throws if it cannot start.
void serve(const ConfigOrigin& origin);

}  // namespace jvmpulse
