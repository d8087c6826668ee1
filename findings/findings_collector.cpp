#include "findings/findings_collector.h"

#include <algorithm>
#include <utility>

#include "findings/finding_table.h"
#include "findings/log_review.h"

namespace jvmpulse {
namespace {

// Follows a rule's answers, but only once they have lasted.
class SteadyDiagnosis {
 public:
  const std::optional<Diagnosis>& update(std::optional<Diagnosis> answer, Timing timing, Nanos now) {
    if (timing != Timing::kAtOnce && answer.has_value() != shown_.has_value()) {
      if (!differs_since_) differs_since_ = now;
      if (now - *differs_since_ < (shown_ ? kTimeToClear : kTimeToShow)) return shown_;
    }
    differs_since_.reset();
    shown_ = std::move(answer);
    return shown_;
  }

 private:
  // A little under 3 and 10 s, so that the jitter of ticks does not decide.
  static constexpr Nanos kTimeToShow = std::chrono::milliseconds(2900);
  static constexpr Nanos kTimeToClear = std::chrono::milliseconds(9900);

  std::optional<Diagnosis> shown_;
  std::optional<Nanos> differs_since_;
};

// So that a remedy's command can be pasted.
std::string with_pid(std::string remedy, std::optional<int> pid) {
  constexpr std::string_view kWord = "PID";
  for (std::size_t at = 1; pid && (at = remedy.find(kWord, at)) != std::string::npos; ++at) {
    if (remedy[at - 1] == ' ' || remedy[at - 1] == '/')
      remedy.replace(at, kWord.size(), std::to_string(*pid));
  }
  return remedy;
}

class FindingsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (figures.gc_symptoms.along_log.empty()) {
      follow_live(facts, figures);
    } else {
      review_.update(figures);
    }
    for (const Finding& finding : figures.findings) report.add(kFinding, 1, {finding.name});
    return State::ok();
  }

 private:
  void follow_live(const Facts& facts, Figures& figures) {
    auto steady = diagnoses_.begin();
    for (const FindingRow& row : finding_rows()) {
      if (const auto& diagnosis = steady++->update(row.rule(figures), row.timing, facts.now)) {
        figures.findings.push_back(
            row.with({diagnosis->evidence, with_pid(diagnosis->remedy, facts.target.pid)}));
      }
    }
  }

  std::vector<SteadyDiagnosis> diagnoses_{finding_rows().size()};
  LogReview review_;
};

}  // namespace

Plugin findings_plugin() {
  return {.name = "findings",
          .summary = "What is wrong with the JVM, from the other collectors' figures.",
          .needs = figures_for_findings(),
          .gives = {&Figures::findings, &Figures::past_findings},
          .metrics = {&kFinding},
          .make = make_collector<FindingsCollector>,
          .replays = true};
}

}  // namespace jvmpulse
