#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kAllClear{.name = "jvmpulse_all_clear",
                                  .help =
                                      "1 if every check is clear or was switched off, else 0. Absent while a "
                                      "check is too early and the rest are clear.",
                                  .lean = true};
inline constexpr Metric kUnchecked{
    .name = "jvmpulse_unchecked",
    .help = "1 for each check that could not be made, or not yet, so that findings may be missing.",
    .labels = {"check", "reason"},
    .lean = true};

// Says whether having no findings is an all-clear.
Plugin checkup_plugin();

}  // namespace jvmpulse
