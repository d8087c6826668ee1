#include "findings/checkup_collector.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

Verdict sum_of(const Figures& figures) {
  if (!figures.findings.empty()) return Verdict::kFindings;
  Verdict verdict = Verdict::kClear;
  for (const CheckOutcome& outcome : figures.checks) {
    if (!outcome.problem || outcome.is_switched_off()) continue;
    if (!outcome.is_too_early()) return Verdict::kIncomplete;
    verdict = Verdict::kWarmingUp;
  }
  return verdict;
}

class CheckupCollector final : public Collector {
 public:
  State collect(const Facts& /*facts*/, const Settings& /*settings*/, Figures& figures,
                Report& report) override {
    for (const CheckOutcome& outcome : figures.checks) {
      if (!outcome.problem || outcome.is_switched_off()) continue;
      report.add(kUnchecked, 1, {outcome.check.name, describe(outcome.problem->reason).name});
    }
    figures.verdict = sum_of(figures);
    if (figures.verdict == Verdict::kWarmingUp) return State::warming_up();
    report.add(kAllClear, figures.verdict == Verdict::kClear ? 1 : 0);
    return State::ok();
  }
};

}  // namespace

Plugin checkup_plugin() {
  return {.name = "checkup",
          .summary = "Whether having no findings is an all-clear, and what could not be checked.",
          .needs = {&Figures::findings, &Figures::checks},
          .gives = {&Figures::verdict},
          .metrics = {&kAllClear, &kUnchecked},
          .make = make_collector<CheckupCollector>};
}

}  // namespace jvmpulse
