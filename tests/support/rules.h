#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

#include "findings/rule.h"

namespace jvmpulse {

inline const Rule& rule_named(std::string_view name) {
  const auto rules = all_rules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  if (found == rules.end()) throw std::invalid_argument("no finding is named " + std::string(name));
  return *found;
}

// What one rule finds at this moment, if anything.
inline std::optional<Diagnosis> diagnosis_of(std::string_view name, const Figures& figures,
                                             const Facts& facts = {}) {
  return rule_named(name).judge(facts, figures).diagnosis;
}

}  // namespace jvmpulse
