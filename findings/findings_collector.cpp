#include "findings/findings_collector.h"

#include <algorithm>

#include "collectors/state_archive.h"
#include "findings/log_review.h"
#include "findings/steady_finding.h"

namespace jvmpulse {
namespace {

// Adds one rule's part to its check.
void note_outcome(std::vector<CheckOutcome>& checks, CheckOutcome outcome) {
  for (CheckOutcome& known : checks) {
    if (known.check.name != outcome.check.name) continue;
    known.has_finding = outcome.has_finding = known.has_finding || outcome.has_finding;
    if (!known.problem)
      known = std::move(outcome);
    else if (outcome.problem && outcome.problem->reason != known.problem->reason)
      continue;
    return;
  }
  checks.push_back(std::move(outcome));
}

// A dump settles a doubt, and names the place before a finding opens.
void ask_for_a_look(Looks looks, bool is_open, Figures& figures) {
  if (looks == Looks::kAtStacks && figures.stacks &&
      (is_open ? figures.stacks->may_ask_again : figures.stacks->may_ask_in_doubt)) {
    figures.requests.emplace_back(&Facts::stacks);
  }
  if (looks == Looks::kAtProfile && figures.hot_code && figures.hot_code->may_ask) {
    figures.requests.emplace_back(&Facts::profile);
  }
}

class FindingsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (figures.gc_symptoms.along_log.empty()) {
      follow_live(facts, figures);
    } else {
      review_.update(figures);
    }
    std::ranges::stable_sort(figures.findings, {}, &Finding::severity);
    for (const Finding& finding : figures.findings) {
      report.add(kFinding, 1, {finding.name});
      report.add(kFindingInfo, 1, {finding.name, name_of(finding.severity), finding.subject});
    }
    return State::ok();
  }

  void keep(StateArchive& archive) override {
    std::vector<SavedFinding> open;
    for (const SteadyFinding& steady : findings_) {
      if (steady.standing()) open.push_back(SavedFinding::of(*steady.standing()));
    }
    archive.version(1)(open);
    if (!archive.is_restoring()) return;
    for (SteadyFinding& steady : findings_) {
      const auto saved = std::ranges::find(open, steady.rule().name, &SavedFinding::name);
      if (saved != open.end()) steady.restore(*saved->finding());
    }
  }

 private:
  void follow_live(const Facts& facts, Figures& figures) {
    for (SteadyFinding& steady : findings_) {
      const Rule& rule = steady.rule();
      Answer answer = rule.judge(facts, figures);
      const bool is_unconfirmed = answer.problem && answer.problem->reason == Reason::kUnconfirmed;
      const bool has_sign = answer.diagnosis || is_unconfirmed;
      auto problem = steady.update(std::move(answer), facts.target, facts.now);
      auto finding = steady.shown(facts.now);
      figures.is_in_doubt |= is_unconfirmed || steady.is_changing();
      if (has_sign) ask_for_a_look(rule.looks, finding || steady.is_overdue(facts.now), figures);
      note_outcome(figures.checks, {.check = rule.check,
                                    .problem = std::move(problem),
                                    .is_overdue = steady.is_overdue(facts.now),
                                    .has_finding = finding.has_value()});
      if (finding) figures.findings.push_back(std::move(*finding));
    }
  }

  std::vector<SteadyFinding> findings_{all_rules().begin(), all_rules().end()};
  LogReview review_;
};

template <typename Id>
std::vector<Id> of_all_rules(std::vector<Id> Rule::*list) {
  std::vector<Id> ids;
  for (const Rule& rule : all_rules()) {
    for (const Id id : rule.*list) {
      if (std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
    }
  }
  return ids;
}

}  // namespace

Plugin findings_plugin() {
  return {.name = "findings",
          .summary = "What is wrong with the JVM, from the other collectors' figures.",
          .sources = of_all_rules(&Rule::sources),
          .needs = of_all_rules(&Rule::needs),
          .gives = {&Figures::findings, &Figures::past_findings, &Figures::checks},
          .metrics = {&kFinding, &kFindingInfo},
          .make = make_collector<FindingsCollector>,
          .replays = true};
}

}  // namespace jvmpulse
