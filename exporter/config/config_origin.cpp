#include "exporter/config/config_origin.h"

#include <algorithm>
#include <set>

#include "exporter/config/options.h"
#include "exporter/config/values.h"

namespace jvmpulse {
namespace {

class OptionApplier {
 public:
  explicit OptionApplier(Config& config) : config_(config) {}

  // `value` bears its whole dotted key.
  void apply(const YamlValue& value) {
    const std::string key = plain_spelling(value.key);
    const auto option = std::find_if(options_.begin(), options_.end(),
                                     [&](const Option& known) { return plain_spelling(known.key) == key; });
    // `storage` is both a switch and a section.
    const bool has_entries = is_section(key) && value.shape != YamlValue::Shape::kScalar;
    if (option != options_.end() && !has_entries) {
      if (!applied_.insert(key).second) value.reject("given twice");
      option->apply(value, config_);
    } else if (is_section(key) || (value.shape == YamlValue::Shape::kMap && !value.children.empty())) {
      // A mistyped section is entered too: the whole key tells better which one was meant.
      apply_entries(value, value.key + '.');
    } else {
      std::vector<std::string> keys;
      keys.reserve(options_.size());
      for (const Option& known : options_) keys.push_back(known.key);
      value.reject_unknown_key(keys);
    }
  }

  void apply_entries(const YamlValue& section, const std::string& prefix) {
    for (YamlValue entry : section.entries()) {
      entry.key.insert(0, prefix);
      if (entry.shape == YamlValue::Shape::kList) {
        for (YamlValue& item : entry.children) item.key = entry.key;
      }
      apply(entry);
    }
  }

 private:
  bool is_section(const std::string& key) const {
    return std::any_of(options_.begin(), options_.end(),
                       [&](const Option& known) { return known.key.starts_with(key + '.'); });
  }

  Config& config_;
  std::vector<Option> options_ = all_options();
  std::set<std::string> applied_;
};

}  // namespace

void apply_config_file(const YamlValue& document, Config& config) {
  OptionApplier(config).apply_entries(document, "");
}

Config ConfigOrigin::load() const {
  Config config;
  if (!file.empty()) apply_config_file(load_yaml_file(file), config);
  OptionApplier applier(config);
  for (const YamlValue& flag : flags) applier.apply(flag);
  if (config.collector_switches["client_java"] && config.collector_switches["micrometer"]) {
    throw ConfigError(
        "collector.client_java and collector.micrometer: switch on one of them, since they give the same "
        "names with other labels");
  }
  if (config.storage.is_on) {
    Nanos& window = config.settings.longest_advice_window;
    window = std::max(window, config.storage.retention);
  }
  return config;
}

}  // namespace jvmpulse
