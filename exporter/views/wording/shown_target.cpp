#include "exporter/views/wording/shown_target.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <tuple>

#include "base/format.h"

namespace jvmpulse {

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 6> kNames = {"failed", "died", "troubled",
                                                      "unsure", "calm", "ended"};
  return kNames.at(static_cast<std::size_t>(standing));
}

Standing ShownTarget::standing() const {
  constexpr Nanos kRecently = std::chrono::hours(1);
  if (has_ended()) {
    const TargetExit& exit = last_end->exit;
    const bool went_wrong = exit.reason != ExitReason::kOrderly && exit.reason != ExitReason::kUnknown;
    return went_wrong && now - exit.wall_time < kRecently ? Standing::kDied : Standing::kEnded;
  }
  if (figures->findings.empty())
    return figures->verdict == Verdict::kClear ? Standing::kCalm : Standing::kUnsure;
  const Severity worst = figures->findings.front().severity;
  return worst == Severity::kCritical  ? Standing::kFailing
         : worst == Severity::kWarning ? Standing::kTroubled
                                       : Standing::kUnsure;
}

std::string ShownTarget::title() const {
  const std::string& service = identity->labels.service;
  if (service.empty() || identity->name.starts_with(service)) return identity->name;
  return fmt::format("{} ({})", service, identity->name);
}

std::string ShownTarget::headline() const {
  if (has_ended()) {
    return fmt::format("{}, {} ago", title_of(last_end->exit.reason),
                       rough_duration_text(to_seconds(now - last_end->exit.wall_time)));
  }
  const auto& findings = figures->findings;
  if (findings.size() > 1) return fmt::format("{} (+{})", findings.front().title, findings.size() - 1);
  if (!findings.empty()) return std::string(findings.front().title);
  if (!figures->verdict) return "Not checked";
  if (figures->verdict == Verdict::kClear) return "No findings";
  return figures->verdict == Verdict::kWarmingUp ? "Too early to say" : "Not fully checked";
}

bool ShownTarget::has_finding_on(Topic topic) const {
  return std::ranges::any_of(figures->findings, [&](const Finding& finding) {
    return std::find(finding.topics.begin(), finding.topics.end(), topic) != finding.topics.end();
  });
}

bool ShownTarget::has_finding_on(Resource resource) const {
  return std::ranges::any_of(figures->findings,
                             [&](const Finding& finding) { return finding.resource == resource; });
}

std::vector<ShownTarget> shown_targets(const Snapshot& snapshot) {
  std::vector<ShownTarget> shown;
  shown.reserve(snapshot.targets.size() + snapshot.ended.size());
  for (const TargetSnapshot& target : snapshot.targets)
    shown.push_back(
        {&target.identity, &target.collected.figures, &target.collected, nullptr, snapshot.wall_time});
  for (const auto& ended : snapshot.ended) {
    const auto namesake = std::find_if(shown.begin(), shown.end(), [&](const ShownTarget& target) {
      return target.identity->name == ended->identity.name;
    });
    if (namesake == shown.end()) {
      shown.push_back({&ended->identity, &ended->last, nullptr, ended.get(), snapshot.wall_time});
    } else if (namesake->last_end == nullptr) {
      namesake->last_end = ended.get();
    }
  }
  const auto rank = [](const ShownTarget& target) {
    return std::tuple(target.standing(), target.figures->findings.empty(),
                      std::string_view(target.identity->name));
  };
  std::sort(shown.begin(), shown.end(),
            [&](const ShownTarget& a, const ShownTarget& b) { return rank(a) < rank(b); });
  return shown;
}

}  // namespace jvmpulse
