#pragma once

#include <chrono>
#include <optional>

#include "findings/rule.h"

namespace jvmpulse {

class StateArchive;

// Follows one rule's answers for one target, and shows a change only once it has lasted: a new or worse
// finding after 3 s, and its end, a lower severity or another subject after 10 s. One that has no subject
// takes one at once. While the rule cannot answer, a finding stands.
class SteadyFinding {
 public:
  explicit SteadyFinding(const Rule& rule) : rule_(&rule) {}

  const Rule& rule() const { return *rule_; }
  // Returns what keeps the rule's check from being made, if anything.
  std::optional<Problem> update(Answer answer, const TargetIdentity& target, Nanos now);
  std::optional<Finding> shown(Nanos now) const;
  // Whether the rule has given no answer for longer than any start takes.
  bool is_overdue(Nanos now) const { return unanswered_since_ && now - *unanswered_since_ >= kLongestWait; }
  // Whether the rule's answer differs from what is shown.
  bool is_changing() const { return differs_since_ || worse_since_; }
  // A finding that is restored stands until its rule confirms it, or has had the time to.
  void restore(Finding finding);
  // As shown(), without any note on its age.
  const std::optional<Finding>& standing() const { return shown_; }

 private:
  // A little under 3 and 10 s, so that the jitter of ticks does not decide.
  static constexpr Nanos kTimeToShow = std::chrono::milliseconds(2900);
  static constexpr Nanos kTimeToClear = std::chrono::milliseconds(9900);
  static constexpr Nanos kLongestWaitForPlace = std::chrono::milliseconds(6900);
  static constexpr Nanos kLongestWait = std::chrono::seconds(30);
  // The slowest rule needs 45 s to see what it saw before a restart.
  static constexpr Nanos kLongestWarmUp = std::chrono::seconds(50);

  bool awaits_confirmation(const std::optional<Finding>& answer, Nanos now);
  bool awaits_place(const Answer& answer, Nanos now) const;
  bool has_lasted(const std::optional<Finding>& answer, Nanos now);

  const Rule* rule_;
  std::optional<Finding> shown_;
  std::optional<Nanos> differs_since_;
  std::optional<Nanos> worse_since_;
  std::optional<Nanos> unanswered_since_;
  bool is_restored_ = false;  // and not yet confirmed
  std::optional<Nanos> resumed_at_;
};

// The rule of that name, or null.
const Rule* find_rule(std::string_view name);

// What a finding has beside its rule's declaration.
struct SavedFinding {
  static SavedFinding of(const Finding& finding);
  // Empty if there is no such rule any more.
  std::optional<Finding> finding() const;
  void keep(StateArchive& archive);

  std::string name;
  Severity severity = Severity::kWarning;
  std::string subject;
  std::string evidence;
  std::string remedy;
};

}  // namespace jvmpulse
