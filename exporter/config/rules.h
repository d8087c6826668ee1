#pragma once

#include "exporter/config/config.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {

// One entry of target.rules, and one of threads.rules. Both throw ConfigError.
TargetRule read_target_rule(const YamlValue& entry);
ThreadRule read_thread_rule(const YamlValue& entry);

}  // namespace jvmpulse
