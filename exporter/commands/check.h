#pragma once

#include "exporter/client/server_client.h"
#include "exporter/commands/brief_sampling.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

struct CheckOptions {
  BriefOptions brief;
  ServerOptions server;
};

// Validates the configuration and samples, or asks a server. Prints what can be read of each target, and how
// to get the rest. Returns the exit status. Throws ConfigError.
int check(const ConfigOrigin& origin, const CheckOptions& options);

}  // namespace jvmpulse
