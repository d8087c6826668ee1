#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// One kind of trouble that the findings look for.
struct Check {
  std::string_view name;   // the value of the `check` label
  std::string_view topic;  // fits a list in a sentence, such as "GC pauses"
};

// How a check went in one tick. It is listed once for each reason that kept some of its rules from an answer,
// and else once as made.
struct CheckOutcome {
  bool is_switched_off() const { return problem && problem->reason == Reason::kMemoryNotRead; }
  // Its answer will come by itself. One that has been awaited for long counts as unchecked.
  bool is_too_early() const {
    return problem && !is_overdue && describe(problem->reason).availability == Availability::kWarmingUp;
  }

  Check check;
  std::optional<Problem> problem;
  bool is_overdue = false;
  bool has_finding = false;
};

enum class Verdict : std::uint8_t {
  kWarmingUp,   // too early to say
  kFindings,    // something holds
  kIncomplete,  // nothing was found, but a check could not be made
  kClear,       // each check is clear or was switched off; the only one that may be shown as green
};

constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::kWarmingUp) return "warming_up";
  return verdict == Verdict::kFindings     ? "findings"
         : verdict == Verdict::kIncomplete ? "incomplete"
                                           : "clear";
}

}  // namespace jvmpulse
