#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/facts.h"
#include "model/figures.h"

namespace jvmpulse {

struct Diagnosis {
  std::string evidence;  // a sentence or two with the measured numbers
  // One thing to do. A command stands in backquotes, with PID for the JVM's: `jcmd PID GC.heap_info`. It is
  // rewritten so that it works where the reader will run it.
  std::string remedy;
  std::string subject;               // the one thing to look at, if any; as public as any label
  std::optional<Severity> severity;  // in place of the declared one
  // A dump or a profile that may name a better subject is on its way. A new finding waits a moment for it.
  bool awaits_place = false;
};

// What a rule says: found, clear, too early, or unchecked with a reason.
struct Answer {
  Answer(Diagnosis found) : diagnosis(std::move(found)) {}
  Answer(std::optional<Diagnosis> found_or_clear) : diagnosis(std::move(found_or_clear)) {}
  // Too early if its reason is one that passes by itself, and else unchecked.
  Answer(Problem obstacle) : problem(std::move(obstacle)) {}

  static Answer clear() { return std::optional<Diagnosis>(); }
  static Answer too_early() { return Problem{.reason = Reason::kFirstSample}; }
  // Too early as well: there is a sign of it, which the next seconds confirm or refute.
  static Answer unconfirmed() { return Problem{.reason = Reason::kUnconfirmed}; }

  std::optional<Diagnosis> diagnosis;
  std::optional<Problem> problem;
};

// Why a figure that is made from these is missing: the first that was not read, or else it is too early.
template <typename... Readings>
Answer unknown_from(const Result<Readings>&... readings) {
  for (const Problem* problem : {readings ? nullptr : &readings.problem()...}) {
    if (problem != nullptr) return *problem;
  }
  return Answer::too_early();
}

// Whether the JVM was started with -XX:+NAME, which a remedy then need not advise.
inline bool has_switch(const Facts& facts, std::string_view name) {
  return facts.options && facts.options->is_switched_on(name);
}

enum class Timing : std::uint8_t {
  kSteady,    // shown once it has held for 3 s, and until it has been clear for 10
  kAtOnce,    // shown exactly while it holds
  kAlongLog,  // steady; and GcSymptoms are enough for it, so a replay asks it at each moment of the log
};

// What a rule asks for while it has a sign of its finding, and while that holds.
enum class Looks : std::uint8_t { kNowhere, kAtStacks, kAtProfile };

// All that there is to say of one finding. Its series, its place in the views and its row in the manual
// follow from this.
struct Rule {
  // With the remedy's commands made fit for `target`.
  Finding finding_of(const Diagnosis& diagnosis, const TargetIdentity& target) const;

  std::string_view name;   // the value of the `finding` label
  std::string_view title;  // one line, without a full stop
  Severity severity = Severity::kWarning;
  Check check;               // which is clear when all its rules are
  std::string_view meaning;  // for the manual, with the thresholds
  std::string_view advice;   // for the manual, and for a JVM that has ended
  std::vector<Topic> topics;
  std::optional<Resource> resource;
  std::vector<FactId> sources;  // that `judge` reads
  std::vector<FigureId> needs;
  Answer (*judge)(const Facts& facts, const Figures& figures) = nullptr;
  Timing timing = Timing::kSteady;
  Looks looks = Looks::kNowhere;
};

// Of two findings of one severity, that of the earlier rule is the more urgent.
std::span<const Rule> all_rules();

}  // namespace jvmpulse
