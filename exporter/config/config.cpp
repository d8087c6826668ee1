#include "exporter/config/config.h"

#include "collectors/core/table.h"

namespace jvmpulse {

std::vector<Plugin> Config::plugins(Scope scope) const {
  std::vector<Plugin> enabled = all_plugins();
  std::erase_if(enabled, [&](const Plugin& plugin) {
    const auto set = collector_switches.find(plugin.name);
    return plugin.scope != scope ||
           !(set == collector_switches.end() ? plugin.enabled_by_default : set->second);
  });
  return enabled;
}

}  // namespace jvmpulse
