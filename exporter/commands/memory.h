#pragma once

#include <optional>
#include <string>

#include "engines/durations.h"
#include "exporter/client/server_client.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

struct MemoryOptions {
  enum class Format { kText, kJson };

  std::string target;  // a pid or a name; empty for the only JVM
  std::optional<Nanos> duration;
  Format format = Format::kText;
  ServerOptions server;
};

// `jvmpulse memory`, which writes to standard output. It throws ConfigError, TargetChoiceError, and
// std::runtime_error for a JVM that cannot be read.
void print_memory(const ConfigOrigin& origin, const MemoryOptions& options);

}  // namespace jvmpulse
