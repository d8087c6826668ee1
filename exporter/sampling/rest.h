#pragma once

#include <chrono>

#include "model/snapshot.h"

namespace jvmpulse {

// An incident that no probe notices is found at most this much later, less one beat.
inline constexpr Nanos kLongestRest = std::chrono::seconds(5);

// How long a target needs no reading after this one, unless a probe or a client calls for it.
Nanos rest_after(const TargetSnapshot& target);

}  // namespace jvmpulse
