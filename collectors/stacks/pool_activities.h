#pragma once

#include <span>
#include <vector>

#include "collectors/stacks/stack_groups.h"
#include "model/stack_figures.h"

namespace jvmpulse {

// What each pool's threads do, and whether it has a worker to spare. `before` is from the previous dump, and
// `processors` are those that the JVM counts.
std::vector<PoolActivities> count_activities(std::span<const StackGroup> groups,
                                             std::span<const PoolActivities> before, int processors,
                                             bool requests_wait);

}  // namespace jvmpulse
