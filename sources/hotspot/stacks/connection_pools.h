#pragma once

#include <vector>

#include "sources/hotspot/heap/java_heap.h"
#include "sources/hotspot/stacks/seen_thread.h"

namespace jvmpulse::hotspot {

// The counts of HikariCP's pools, if one of the threads waits in one. No thread refers to a pool, but each
// pool schedules its housekeeping on an executor, whose idle worker does lead to the scheduled tasks. Throws
// if the heap cannot be followed.
std::vector<ConnectionPool> read_connection_pools(JavaHeap& heap, const std::vector<SeenThread>& threads);

}  // namespace jvmpulse::hotspot
