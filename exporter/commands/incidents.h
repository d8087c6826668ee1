#pragma once

#include <string>

#include "exporter/commands/record_options.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

struct IncidentsOptions {
  enum class Format { kText, kJson };

  RecordOptions record;
  std::string id;  // of the one to show in full
  Format format = Format::kText;
};

// `jvmpulse incidents`, which writes to standard output. Throws ConfigError, TargetChoiceError and
// std::runtime_error.
void print_incidents(const ConfigOrigin& origin, const IncidentsOptions& options);

}  // namespace jvmpulse
