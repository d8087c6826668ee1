#include "exporter/views/check/target_states.h"

#include <algorithm>
#include <set>

namespace jvmpulse {

bool is_present(const TargetSnapshot& target) {
  const auto& sources = target.collected.sources;
  return target.identity.pid || std::any_of(sources.begin(), sources.end(), [](const SourceOutcome& one) {
           return one.fact == &Facts::gc_log && one.state.availability() <= Availability::kWarmingUp;
         });
}

bool has_check_to_wait_for(const TargetSnapshot& target) {
  return is_present(target) &&
         std::ranges::any_of(target.collected.figures.checks, &CheckOutcome::is_too_early);
}

bool any_target(const Snapshot& snapshot, bool (*test)(const TargetSnapshot&)) {
  return std::any_of(snapshot.targets.begin(), snapshot.targets.end(), test);
}

bool is_discovery_blocked(const Snapshot& snapshot) {
  const auto& outcomes = snapshot.machine.outcomes;
  return std::any_of(outcomes.begin(), outcomes.end(), [](const CollectorOutcome& one) {
    return one.collector == "discovery" && one.state.reason == Reason::kBlocked;
  });
}

bool has_just_ended(const EndedTarget& ended, const Snapshot& snapshot, Watcher watcher) {
  return watcher == Watcher::kCommand || snapshot.taken_at - ended.exit.at < std::chrono::hours(1);
}

std::optional<Severity> worst_severity(const Snapshot& snapshot, Watcher watcher,
                                       const std::optional<std::vector<std::string>>& names) {
  std::optional<Severity> worst;
  std::set<std::string> seen;
  const auto count = [&](const TargetIdentity& identity, const Figures& figures) {
    if (figures.findings.empty() || (names && std::ranges::count(*names, identity.name) == 0)) return;
    worst = std::min(figures.findings.front().severity, worst.value_or(Severity::kInfo));
  };
  for (const TargetSnapshot& target : snapshot.targets) {
    seen.insert(target.identity.name);
    count(target.identity, target.collected.figures);
  }
  for (const auto& ended : snapshot.ended) {
    const bool is_still_down =
        seen.insert(ended->identity.name).second && ended->exit.reason != ExitReason::kOrderly;
    if (has_just_ended(*ended, snapshot, watcher) && (watcher == Watcher::kCommand || is_still_down))
      count(ended->identity, ended->last);
  }
  return worst;
}

}  // namespace jvmpulse
