#pragma once

#include <memory>
#include <mutex>

#include "base/slow_lane.h"

namespace jvmpulse {

struct HeapTrace;

// What the HeapTraceSources of one JVM have in common.
struct SharedTrace {
  LatestResult<HeapTrace> latest;
  std::mutex mutex;  // guards `task`
  std::weak_ptr<const TaskHandle> task;
};

}  // namespace jvmpulse
