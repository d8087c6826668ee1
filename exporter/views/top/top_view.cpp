#include "exporter/views/top/top_view.h"

#include <algorithm>

#include "base/format.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/views/wording/fleet_view.h"

namespace jvmpulse {
namespace {

std::vector<std::string> shown_names_fitting(const std::vector<ShownTarget>& targets,
                                             const std::string& wanted) {
  std::vector<TargetIdentity> identities;
  identities.reserve(targets.size());
  for (const ShownTarget& target : targets) identities.push_back(*target.identity);
  std::vector<std::string> names;
  for (const TargetIdentity* identity : targets_named(identities, wanted)) names.push_back(identity->name);
  return names;
}

}  // namespace

TopView top_view(const Snapshot& snapshot, Watcher watcher, const TopQuery& query) {
  const std::vector<ShownTarget> targets = shown_targets(snapshot);
  TopView view{.header = "jvmpulse " + machine_line(snapshot),
               .time = date_text(to_seconds(snapshot.wall_time)) + " UTC",
               .fleet = fleet_lines(targets, query.width),
               .target = query.target};
  std::optional<std::vector<std::string>> named;
  try {
    if (!query.target.empty()) named = shown_names_fitting(targets, query.target);
  } catch (const TargetChoiceError& error) {
    named.emplace();
    view.why_no_target = error.what();
  }
  const auto is_named = [&](const std::string& name) {
    return !named || std::ranges::count(*named, name) > 0;
  };
  for (const ShownTarget& target : targets) {
    const std::string& name = target.identity->name;
    view.names.push_back(name);
    const bool is_news = targets.size() == 1 || target.standing() <= Standing::kUnsure;
    if (named ? is_named(name) : query.wants_news && is_news)
      view.details.push_back({name, target_lines(target, query.width)});
  }
  view.worst = worst_severity(snapshot, watcher, named);
  view.is_too_early = std::ranges::any_of(snapshot.targets, [&](const TargetSnapshot& target) {
    return is_named(target.identity.name) && has_check_to_wait_for(target);
  });
  return view;
}

}  // namespace jvmpulse
