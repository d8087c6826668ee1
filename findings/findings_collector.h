#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kFinding{.name = "jvmpulse_finding",
                                 .help = "1 for each finding that holds now; absent otherwise.",
                                 .labels = {"finding"},
                                 .lean = true};

inline constexpr Metric kFindingInfo{.name = "jvmpulse_finding_info",
                                     .help =
                                         "1 for each finding that holds now, with its severity (critical, "
                                         "warning or info) and the one thing to look at, if any.",
                                     .labels = {"finding", "severity", "subject"},
                                     .lean = true};

// Applies the rules to the other collectors' figures.
Plugin findings_plugin();

}  // namespace jvmpulse
