#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "model/settings.h"

namespace jvmpulse {

struct ReplayOptions {
  std::string format = "text";  // one of replay_formats()
  std::vector<std::string> paths;
  std::string since;  // see TimeWindow
  std::string until;
  bool show_progress = false;  // on `errors`, which must then be a terminal
  Settings settings;
};

std::vector<std::string> replay_formats();

// `jvmpulse replay`: runs finished logs through the server's collectors. Returns the exit status, which is 1
// if any input could not be read or is no GC log; the others are replayed all the same. Throws ConfigError.
int run_replay(const ReplayOptions& options, std::ostream& out, std::ostream& errors);

}  // namespace jvmpulse
