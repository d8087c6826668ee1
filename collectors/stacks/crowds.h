#pragma once

#include <span>
#include <vector>

#include "collectors/stacks/stack_groups.h"
#include "model/stack_figures.h"

namespace jvmpulse {

// A crowd as one dump shows it, with its threads in that dump.
struct SeenCrowd {
  Crowd crowd;
  std::vector<const ThreadStack*> threads;
};

// The application's threads that are not idle, the largest crowd first, each with those that keep it waiting.
std::vector<SeenCrowd> find_crowds(std::span<const StackGroup> groups, std::span<const PoolActivities> pools);

}  // namespace jvmpulse
