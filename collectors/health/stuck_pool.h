#pragma once

#include <optional>
#include <span>

#include "collectors/health/health_figures.h"
#include "collectors/sources/health/health_reading.h"
#include "collectors/threads/thread_names.h"

namespace jvmpulse {

// An idle pool does not run either. So a still pool counts as stuck only if requests lie unread, or if it has
// just grown and now waits for one peer. `new_threads` is by how many the process has grown lately.
std::optional<StuckPool> find_stuck_pool(const CloseLook& look, int new_threads,
                                         std::span<const ThreadRule> rules);

}  // namespace jvmpulse
