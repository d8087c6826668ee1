#include "findings/steady_finding.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "collectors/state_archive.h"

namespace jvmpulse {

std::optional<Problem> SteadyFinding::update(Answer answer, const TargetIdentity& target, Nanos now) {
  if (is_restored_ && !resumed_at_) resumed_at_ = now;
  if (answer.problem) {
    // A source that comes and goes must not keep a finding from opening, but it proves no end.
    differs_since_.reset();
    if (!unanswered_since_) unanswered_since_ = now;
    if (answer.problem->reason == Reason::kMemoryNotRead) *this = SteadyFinding(*rule_);
    return std::move(answer.problem);
  }
  unanswered_since_.reset();
  auto finding =
      answer.diagnosis ? std::optional(rule_->finding_of(*answer.diagnosis, target)) : std::nullopt;
  if (awaits_confirmation(finding, now)) return std::nullopt;
  const bool is_due = has_lasted(finding, now) || rule_->timing == Timing::kAtOnce;
  // What is merely worth knowing does not put off the verdict.
  const bool matters = finding && finding->severity != Severity::kInfo;
  if (is_due && !awaits_place(answer, now)) {
    shown_ = std::move(finding);
    differs_since_ = worse_since_ = std::nullopt;
  }
  const bool is_pending = !shown_ && worse_since_ && matters;
  return is_pending ? Answer::unconfirmed().problem : std::nullopt;
}

// Collectors that have only just begun may see less than there is.
bool SteadyFinding::awaits_confirmation(const std::optional<Finding>& answer, Nanos now) {
  if (!is_restored_) return false;
  const bool confirms = answer && answer->severity <= shown_->severity &&
                        (shown_->subject.empty() || answer->subject == shown_->subject);
  is_restored_ =
      !confirms && now - *resumed_at_ < (rule_->timing == Timing::kAtOnce ? kTimeToClear : kLongestWarmUp);
  differs_since_ = confirms ? std::nullopt : std::optional(differs_since_.value_or(now));
  return is_restored_;
}

void SteadyFinding::restore(Finding finding) {
  shown_ = std::move(finding);
  is_restored_ = true;
}

bool SteadyFinding::awaits_place(const Answer& answer, Nanos now) const {
  return !shown_ && answer.diagnosis && answer.diagnosis->awaits_place &&
         now - *worse_since_ < kLongestWaitForPlace;
}

bool SteadyFinding::has_lasted(const std::optional<Finding>& answer, Nanos now) {
  const bool is_worse = answer && (!shown_ || answer->severity < shown_->severity);
  worse_since_ = is_worse ? std::optional(worse_since_.value_or(now)) : std::nullopt;
  if (is_worse) {
    differs_since_.reset();
    return now - *worse_since_ >= kTimeToShow;
  }
  if (!shown_) return true;
  const bool keeps_subject = answer && (shown_->subject.empty() || answer->subject == shown_->subject);
  if (keeps_subject && answer->severity == shown_->severity) return true;
  if (!differs_since_) differs_since_ = now;
  return now - *differs_since_ >= kTimeToClear;
}

std::optional<Finding> SteadyFinding::shown(Nanos now) const {
  std::optional<Finding> finding = shown_;
  if (finding && unanswered_since_ && now - *unanswered_since_ >= kTimeToClear) {
    finding->evidence += fmt::format(" This was {} ago, and could not be checked since.",
                                     time_span(to_seconds(now - *unanswered_since_)));
  }
  return finding;
}

const Rule* find_rule(std::string_view name) {
  const std::span<const Rule> rules = all_rules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found == rules.end() ? nullptr : &*found;
}

SavedFinding SavedFinding::of(const Finding& finding) {
  return {std::string(finding.name), finding.severity, finding.subject, finding.evidence, finding.remedy};
}

std::optional<Finding> SavedFinding::finding() const {
  const Rule* rule = find_rule(name);
  if (rule == nullptr) return std::nullopt;
  Finding restored = rule->finding_of({.evidence = evidence, .subject = subject, .severity = severity}, {});
  restored.remedy = remedy;
  return restored;
}

void SavedFinding::keep(StateArchive& archive) {
  archive(name, severity, subject, evidence, remedy);
  archive.require(severity <= Severity::kInfo);
}

}  // namespace jvmpulse
