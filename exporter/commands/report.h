#pragma once

#include "exporter/commands/record_options.h"
#include "exporter/config/config_origin.h"

namespace jvmpulse {

// `jvmpulse report`: the record as one offline HTML file, on standard output. Throws ConfigError,
// TargetChoiceError, or else std::runtime_error.
void print_report(const ConfigOrigin& origin, const RecordOptions& options);

}  // namespace jvmpulse
