#pragma once

#include "sources/hotspot/hotspot_handle.h"
#include "sources/jvm/hsperfdata/counter_store.h"

namespace jvmpulse {

// Opens the bytes that hsperfdata would hold, in the memory of a JVM that keeps its counters but shares no
// file.
OpenCounterStore perf_region_through(std::shared_ptr<HotSpotHandle> handle);

}  // namespace jvmpulse
