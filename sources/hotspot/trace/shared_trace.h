#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>

#include "base/slow_lane.h"

namespace jvmpulse {

struct HeapTrace;

// What the HeapTraceSources of one JVM have in common.
struct SharedTrace {
  LatestResult<HeapTrace> latest;
  // When the trace that waits should begin, were there no others.
  std::shared_ptr<std::atomic<std::chrono::nanoseconds>> turn =
      std::make_shared<std::atomic<std::chrono::nanoseconds>>();
  std::mutex mutex;  // guards `task`
  std::weak_ptr<const TaskHandle> task;
};

}  // namespace jvmpulse
