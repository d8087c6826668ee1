#pragma once

#include <string>

#include "exporter/client/server_client.h"
#include "exporter/commands/brief_sampling.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

struct TopOptions {
  std::string target;  // the one to show in full
  bool once = false;
  bool json = false;
  BriefOptions brief;  // of a single print
  ServerOptions server;
};

// Shows the targets live in the terminal, or prints them once if asked to or if there is no terminal. Returns
// the exit status. Throws ConfigError.
int top(const ConfigOrigin& origin, const TopOptions& options);

}  // namespace jvmpulse
