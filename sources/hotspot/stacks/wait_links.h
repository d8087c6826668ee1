#pragma once

#include <cstdint>
#include <vector>

#include "sources/hotspot/stacks/seen_thread.h"

namespace jvmpulse::hotspot {

// The Java ids of threads that each wait for the next, from the lowest id on.
using WaitCycle = std::vector<std::int64_t>;

// Fills in the owners that only the whole of a dump shows.
void link_owners(std::vector<SeenThread>& threads);

// Threads are read one after another while they run, so a cycle in one reading proves nothing.
std::vector<WaitCycle> find_wait_cycles(const std::vector<SeenThread>& threads);
// Keeps the cycles that a later reading has too, and whose threads show no sign of having run.
void keep_standing_cycles(std::vector<WaitCycle>& cycles, const std::vector<SeenThread>& first,
                          const std::vector<SeenThread>& later);

// Whether some thread waits to enter a monitor, and the dump does not show which.
bool has_unknown_wait(const std::vector<SeenThread>& threads);

}  // namespace jvmpulse::hotspot
