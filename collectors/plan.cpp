#include "collectors/plan.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace jvmpulse {
namespace {

class Planner {
 public:
  explicit Planner(const std::vector<Plugin>& table) : table_(table) {}

  void add(const Plugin& plugin, std::size_t depth = 0) {
    if (std::find(order_.begin(), order_.end(), &plugin) != order_.end()) return;
    if (depth > table_.size()) throw std::logic_error(std::string(plugin.name) + " needs its own figures");
    for (const FigureId figure : plugin.needs) add(giver_of(figure, plugin), depth + 1);
    order_.push_back(&plugin);
  }

  const std::vector<const Plugin*>& order() const { return order_; }

 private:
  const Plugin& giver_of(FigureId figure, const Plugin& asker) const {
    for (const Plugin& plugin : table_) {
      if (std::find(plugin.gives.begin(), plugin.gives.end(), figure) != plugin.gives.end()) return plugin;
    }
    throw std::logic_error(std::string(asker.name) + " needs a figure that no plugin gives");
  }

  const std::vector<Plugin>& table_;
  std::vector<const Plugin*> order_;
};

}  // namespace

std::vector<PlannedPlugin> plan_plugins(const std::vector<Plugin>& table,
                                        const std::function<bool(const Plugin&)>& wanted) {
  const auto is_shown = [&](const Plugin& plugin) {
    return plugin.presence != Presence::kInternal && wanted(plugin);
  };
  Planner planner(table);
  for (const Plugin& plugin : table) {
    if (is_shown(plugin)) planner.add(plugin);
  }
  std::vector<PlannedPlugin> plan;
  for (const Plugin* plugin : planner.order()) plan.push_back({*plugin, is_shown(*plugin)});
  return plan;
}

}  // namespace jvmpulse
