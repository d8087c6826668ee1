#include "exporter/discovery/target_choice.h"

#include <fmt/format.h>

#include <vector>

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

}  // namespace

std::string name_and_pid(const TargetIdentity& target) {
  return target.pid ? fmt::format("{} (pid {})", target.name, *target.pid) : target.name;
}

const TargetIdentity& choose_target(std::span<const TargetIdentity> targets, std::string_view wanted) {
  const std::optional<int> pid = parse_integer<int>(wanted);
  std::vector<const TargetIdentity*> all;
  std::vector<const TargetIdentity*> fitting;
  for (const TargetIdentity& target : targets) {
    if (pid && target.pid == pid) return target;
    all.push_back(&target);
    if (wanted.empty() || wanted == target.name || wanted == target.labels.service)
      fitting.push_back(&target);
  }
  if (fitting.size() == 1) return *fitting.front();
  if (!fitting.empty()) {
    throw TargetChoiceError(
        fmt::format("{} JVMs fit; choose one by its pid: {}", fitting.size(), list_choices(fitting)), true);
  }
  if (all.empty()) throw TargetChoiceError("no JVM is in sight; `jvmpulse check` says why", false);
  throw TargetChoiceError(fmt::format("no JVM has the {} {}; in sight: {}", pid ? "pid" : "name",
                                      printable(wanted), list_choices(all)),
                          false);
}

}  // namespace jvmpulse
