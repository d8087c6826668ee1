#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kAllClear{
    .name = "jvmpulse_all_clear",
    .help = "1 if there is no finding and every check that matters could be made, else 0. Absent at first.",
    .lean = true};
inline constexpr Metric kUnchecked{
    .name = "jvmpulse_unchecked",
    .help = "1 for each check that matters and could not be made, so that findings may be missing.",
    .labels = {"check", "reason"},
    .lean = true};

// Says whether having no findings is an all-clear.
Plugin checkup_plugin();

}  // namespace jvmpulse
