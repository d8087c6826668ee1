#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kFinding{.name = "jvmpulse_finding",
                                 .help = "1 for each finding that holds now; absent otherwise.",
                                 .labels = {"finding"},
                                 .lean = true};

// Applies the table of rules to the other collectors' figures.
Plugin findings_plugin();

}  // namespace jvmpulse
