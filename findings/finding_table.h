#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "findings/rules.h"

namespace jvmpulse {

enum class Timing : std::uint8_t {
  kSteady,    // shown once it has held for 3 s, and until it has failed for 10
  kAtOnce,    // shown exactly while it holds
  kAlongLog,  // steady; and GcSymptoms are enough for it, so a replay asks it at each moment of the log
};

struct FindingRow {
  Finding with(const Diagnosis& diagnosis) const {
    return {name, title, diagnosis.evidence, diagnosis.remedy, severity};
  }

  Severity severity;
  std::string_view name;
  std::string_view title;
  Rule* rule;
  Timing timing = Timing::kSteady;
};

// Most urgent first.
std::span<const FindingRow> finding_rows();

// All that their rules read.
std::vector<FigureId> figures_for_findings();

}  // namespace jvmpulse
