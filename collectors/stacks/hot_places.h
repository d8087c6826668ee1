#pragma once

#include <span>
#include <vector>

#include "model/stack_figures.h"
#include "sources/hotspot/profile/profile.h"

namespace jvmpulse {

inline constexpr double kNearlyAllSamples = 0.9;

// For all threads together and for each, the method that took most of the samples, at its hottest line. A
// sample counts for its telling frame. A place of `before` stays if its method still leads.
std::vector<HotPlace> find_hot_places(const StackProfile& profile, std::span<const HotPlace> before);

}  // namespace jvmpulse
