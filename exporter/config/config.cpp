#include "exporter/config/config.h"

#include "exporter/sampling/collector_table.h"

namespace jvmpulse {

std::vector<PlannedPlugin> Config::plan() const {
  return plan_plugins(all_plugins(), [&](const Plugin& plugin) {
    const auto set = collector_switches.find(plugin.name);
    return set == collector_switches.end() ? plugin.presence == Presence::kOn : set->second;
  });
}

}  // namespace jvmpulse
