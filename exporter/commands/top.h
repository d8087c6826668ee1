#pragma once

#include <string>

#include "exporter/config/config_origin.h"

namespace jvmpulse {

struct TopOptions {
  std::string target;  // the one to show in full
  bool once = false;
  bool json = false;
  Nanos duration{};  // of the sampling before a single print
};

// Shows the targets live in the terminal, or prints them once if asked to or if there is no terminal. Returns
// 0 or kExitNoTarget. Throws ConfigError.
int top(const ConfigOrigin& origin, const TopOptions& options);

}  // namespace jvmpulse
