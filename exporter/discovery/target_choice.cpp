#include "exporter/discovery/target_choice.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "base/format.h"
#include "base/text.h"

namespace jvmpulse {
namespace {

std::string list_choices(const std::vector<const TargetIdentity*>& targets) {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> names;
  for (const TargetIdentity* target : targets) {
    if (names.size() < kMostListed) names.push_back(name_and_pid(*target));
  }
  if (targets.size() > kMostListed) names.push_back(fmt::format("and {} more", targets.size() - kMostListed));
  return joined(names);
}

// Best first.
enum class NameFit : std::uint8_t { kName, kPid, kOtherName, kCutName, kOtherCase, kNone };

NameFit fit_of(const TargetIdentity& target, std::string_view wanted) {
  if (wanted.empty() || wanted == target.name) return NameFit::kName;
  if (target.pid && parse_integer<int>(wanted) == target.pid) return NameFit::kPid;
  const TargetLabels& labels = target.labels;
  const std::array names{target.name,
                         labels.service,
                         fmt::format("{} ({})", labels.service, target.name),
                         name_and_pid(target),
                         target.pid ? fmt::format("{}-{}", labels.service, *target.pid) : "",
                         labels.pod,
                         joined({labels.pod_namespace, labels.pod}, "/"),
                         joined({labels.pod_namespace, labels.pod, labels.container}, "/")};
  NameFit best = NameFit::kNone;
  for (const std::string& name : names) {
    if (name == wanted) return NameFit::kOtherName;
    if (wanted.size() > 1 && wanted.ends_with('~') && name.starts_with(wanted.substr(0, wanted.size() - 1)))
      best = NameFit::kCutName;
    if (name.size() == wanted.size() && ::strncasecmp(name.data(), wanted.data(), name.size()) == 0)
      best = std::min(best, NameFit::kOtherCase);
  }
  return best;
}

}  // namespace

std::string name_and_pid(const TargetIdentity& target) {
  return target.pid ? fmt::format("{} (pid {})", target.name, *target.pid) : target.name;
}

std::vector<const TargetIdentity*> targets_named(std::span<const TargetIdentity> targets,
                                                 std::string_view wanted) {
  if (targets.empty()) throw TargetChoiceError("no JVM is in sight; `jvmpulse check` says why", false);
  wanted = trim(wanted);
  std::map<NameFit, std::vector<const TargetIdentity*>> by_fit;
  for (const TargetIdentity& target : targets) by_fit[fit_of(target, wanted)].push_back(&target);
  const auto& [fit, best] = *by_fit.begin();
  if (fit != NameFit::kNone) return best;
  throw TargetChoiceError(
      fmt::format("no JVM has the {} {}; in sight: {}", parse_integer<int>(wanted) ? "pid" : "name",
                  printable(wanted), list_choices(best)),
      false);
}

const TargetIdentity& choose_target(std::span<const TargetIdentity> targets, std::string_view wanted) {
  const std::vector<const TargetIdentity*> fitting = targets_named(targets, wanted);
  if (fitting.size() == 1) return *fitting.front();
  throw TargetChoiceError(
      fmt::format("{} JVMs fit; choose one by its pid: {}", fitting.size(), list_choices(fitting)), true);
}

}  // namespace jvmpulse
