#pragma once

#include <functional>
#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {

// One setting: the flag --KEY, and the same key in the file.
struct Option {
  enum class Form { kValue, kRepeatable, kSwitch, kFileOnly };

  std::string key;
  std::string placeholder;  // for --help
  std::string help;
  std::function<void(const YamlValue&, Config&)> apply;
  Form form = Form::kValue;
};

std::vector<Option> all_options();

}  // namespace jvmpulse
