#include "exporter/sampling/rest.h"

#include <algorithm>

namespace jvmpulse {

Nanos rest_after(const TargetSnapshot& target) {
  const Figures& figures = target.collected.figures;
  const auto matters = [](const Finding& finding) { return finding.severity != Severity::kInfo; };
  const auto hangs = [](const SourceOutcome& source) { return source.state.reason == Reason::kBlocked; };
  const bool needs_next_beat = figures.is_in_doubt || !figures.requests.empty() ||
                               std::ranges::any_of(figures.findings, matters) ||
                               std::ranges::any_of(figures.checks, &CheckOutcome::is_too_early) ||
                               std::ranges::any_of(target.collected.sources, hangs);
  return needs_next_beat ? Nanos::zero() : kLongestRest;
}

}  // namespace jvmpulse
