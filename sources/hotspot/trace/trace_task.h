#pragma once

#include <memory>

#include "base/task.h"
#include "sources/hotspot/hotspot_handle.h"

namespace jvmpulse {

// Takes one trace, and posts it or the problem that stood in its way to the handle's traces().
std::unique_ptr<Task> make_trace_task(std::shared_ptr<const Process> process,
                                      std::shared_ptr<HotSpotHandle> handle);

}  // namespace jvmpulse
