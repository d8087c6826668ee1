#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// One kind of trouble that the findings look for.
struct Check {
  std::string_view name;           // the value of the `check` label
  std::string_view topic;          // fits a list in a sentence, such as "GC pauses"
  std::optional<Problem> problem;  // why it could not be made
  bool matters = true;             // else it is an extra, without which there can still be an all-clear
};

enum class Verdict : std::uint8_t {
  kWarmingUp,   // too early to say
  kFindings,    // something holds
  kIncomplete,  // nothing was found, but a check that matters could not be made
  kClear,       // the only one that may be shown as green
};

constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::kWarmingUp) return "warming_up";
  return verdict == Verdict::kFindings     ? "findings"
         : verdict == Verdict::kIncomplete ? "incomplete"
                                           : "clear";
}

// What the absence of findings is worth.
struct Checkup {
  Verdict verdict = Verdict::kWarmingUp;
  std::vector<Check> checks;
};

}  // namespace jvmpulse
