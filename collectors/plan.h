#pragma once

#include <functional>
#include <vector>

#include "collectors/plugin.h"

namespace jvmpulse {

struct PlannedPlugin {
  Plugin plugin;
  // False for one that runs only because another needs its figures. Its series and state are not exported.
  bool shown = true;
};

// What must run for the plugins that are `wanted`, each after those whose figures it needs and otherwise in
// the table's order. Throws std::logic_error if a need is circular or nobody gives it.
std::vector<PlannedPlugin> plan_plugins(const std::vector<Plugin>& table,
                                        const std::function<bool(const Plugin&)>& wanted);

}  // namespace jvmpulse
