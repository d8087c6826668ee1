#include "exporter/views/wording/shown_target.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <tuple>

#include "base/format.h"

namespace jvmpulse {
namespace {

constexpr double kNeverRunsOut = std::numeric_limits<double>::infinity();

// What is used up has no time left, and no forecast either.
double seconds_left_by(const Finding& finding, const Figures& figures) {
  constexpr double kUsedUp = 0.9;
  const ResourceOutlook* outlook = finding.resource ? figures.resources.find(*finding.resource) : nullptr;
  if (outlook == nullptr) return kNeverRunsOut;
  if (outlook->exhaustion) return outlook->exhaustion->seconds;
  return outlook->utilization() >= kUsedUp ? 0 : kNeverRunsOut;
}

double least_seconds_left(const ShownTarget& target) {
  double least = kNeverRunsOut;
  if (target.has_ended()) return least;
  for (const Finding& finding : target.figures->findings)
    least = std::min(least, seconds_left_by(finding, *target.figures));
  return least;
}

// Its forecast will never come true.
std::string as_last_evidence(std::string evidence) {
  static const RE2 kForecast(R"(\bis (full|reached) in\b)");
  static const RE2 kGrowth(R"(\bgrows\b)");
  RE2::GlobalReplace(&evidence, kGrowth, "grew");
  RE2::GlobalReplace(&evidence, kForecast, R"(would have been \1 in)");
  return evidence.empty() ? evidence : fmt::format("Its last reading was: \"{}\"", evidence);
}

template <typename Predicate>
std::optional<Severity> worst_severity_where(const std::vector<Finding>& findings, Predicate is_about_it) {
  const auto found = std::find_if(findings.begin(), findings.end(), is_about_it);
  return found == findings.end() ? std::nullopt : std::optional(found->severity);
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 6> kNames = {"failed", "died", "troubled",
                                                      "unsure", "calm", "ended"};
  return kNames.at(static_cast<std::size_t>(standing));
}

// The list of ends is short and starts empty, so the JVM's own account stands in for it.
std::optional<LifeFigures::EarlierExit> ShownTarget::latest_exit() const {
  if (last_end != nullptr) return LifeFigures::EarlierExit{last_end->exit, now - last_end->exit.wall_time};
  const auto& earlier = figures->life.earlier_exits;
  return earlier.empty() ? std::nullopt : std::optional(earlier.front());
}

bool ShownTarget::has_died_lately() const {
  const auto latest = latest_exit();
  if (!latest || latest->ago >= std::chrono::hours(1)) return false;
  const TargetExit& exit = latest->exit;
  return exit.reason == ExitReason::kUnknown ? exit.heap_was_full : exit.reason != ExitReason::kOrderly;
}

Standing ShownTarget::standing() const {
  if (has_ended()) return has_died_lately() ? Standing::kDied : Standing::kEnded;
  const auto worst = worst_severity_where(figures->findings, [](const Finding& /*any*/) { return true; });
  if (worst == Severity::kCritical) return Standing::kFailing;
  if (has_died_lately()) return Standing::kDied;
  if (worst == Severity::kWarning) return Standing::kTroubled;
  return !worst && figures->verdict == Verdict::kClear ? Standing::kCalm : Standing::kUnsure;
}

std::string ShownTarget::title() const {
  const std::string& service = identity->labels.service;
  if (service.empty() || identity->name.starts_with(service)) return identity->name;
  return fmt::format("{} ({})", service, identity->name);
}

std::string ShownTarget::headline() const {
  const std::size_t count = figures->findings.size();
  const auto and_more = [](std::size_t more) { return more > 0 ? fmt::format(" (+{})", more) : ""; };
  if (has_ended() || standing() == Standing::kDied) {
    const auto [exit, ago] = *latest_exit();
    const std::string end =
        fmt::format("{}, {} ago", title_of(exit.reason), rough_duration_text(to_seconds(ago)));
    return has_ended() ? end : end + "; restarted" + and_more(count);
  }
  if (count > 0) return std::string(findings().front().title) + and_more(count - 1);
  return std::string(checkup_title(*figures));
}

std::vector<Finding> ShownTarget::findings() const {
  std::vector<Finding> sorted = figures->findings;
  // Only those with a time left change places, since the order of the others puts a cause before its effects.
  for (auto first = sorted.begin(); first != sorted.end(); ++first) {
    for (auto later = std::next(first); later != sorted.end() && later->severity == first->severity;
         ++later) {
      const double left = seconds_left_by(*first, *figures);
      if (left < kNeverRunsOut && seconds_left_by(*later, *figures) < left) std::iter_swap(first, later);
    }
  }
  if (has_ended()) {
    for (Finding& finding : sorted) finding.evidence = as_last_evidence(std::move(finding.evidence));
  }
  return sorted;
}

std::optional<Severity> ShownTarget::severity_on(Topic topic) const {
  return worst_severity_where(figures->findings, [&](const Finding& finding) {
    return std::find(finding.topics.begin(), finding.topics.end(), topic) != finding.topics.end();
  });
}

std::optional<Severity> ShownTarget::severity_on(Resource resource) const {
  return worst_severity_where(figures->findings,
                              [&](const Finding& finding) { return finding.resource == resource; });
}

std::string_view checkup_title(const Figures& figures) {
  if (!figures.verdict) return "Not checked";
  if (figures.verdict == Verdict::kClear) return "No findings";
  return figures.verdict == Verdict::kWarmingUp ? "Too early to say" : "Not fully checked";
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
    return std::tuple(target.standing(), target.figures->findings.empty(), least_seconds_left(target),
                      std::string_view(target.identity->name));
  };
  std::sort(shown.begin(), shown.end(),
            [&](const ShownTarget& a, const ShownTarget& b) { return rank(a) < rank(b); });
  return shown;
}

}  // namespace jvmpulse
