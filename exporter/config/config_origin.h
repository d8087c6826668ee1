#pragma once

#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {

// Where the configuration comes from. A reload loads it again.
struct ConfigOrigin {
  // The defaults, then the file, then the flags. Throws ConfigError.
  Config load() const;

  std::string file;              // empty for none
  std::vector<YamlValue> flags;  // each under its option's key
};

// Applies a parsed file, in which a key may be nested ("sample: {interval: 1s}") or dotted.
void apply_config_file(const YamlValue& document, Config& config);

}  // namespace jvmpulse
