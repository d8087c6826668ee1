#pragma once

#include <optional>
#include <span>

#include "collectors/threads/thread_names.h"
#include "model/stop_figures.h"
#include "sources/linux/waits/waits_reading.h"

namespace jvmpulse {

// An idle pool does not run either. So a still pool counts as stuck only by two of three further signs:
// requests go unanswered, it has just grown, and it waits for one peer. `new_threads` is by how many the
// process has grown lately.
std::optional<StuckPool> find_stuck_pool(const ThreadScan& threads, const ConnectionScan& connections,
                                         int waiting_requests, int new_threads,
                                         std::span<const ThreadRule> rules);

}  // namespace jvmpulse
