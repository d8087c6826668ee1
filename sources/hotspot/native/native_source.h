#pragma once

#include <memory>

#include "base/slow_lane.h"
#include "sources/hotspot/native/native_reader.h"

namespace jvmpulse {

// One JVM's latest reading of its resident memory by part. It costs nothing until one is requested.
class NativeMemorySource {
 public:
  NativeMemorySource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                     std::shared_ptr<TaskGroup> tasks);

  // Starts a reading on the slow lane, unless one is under way.
  void request();
  // The reading that was requested, to wait for.
  const TaskHandle& task() const { return task_; }
  // Null before the first.
  Result<std::shared_ptr<const NativeMemory>> read();

 private:
  std::shared_ptr<NativeMemoryReader> reader_;  // used by one task at a time
  std::shared_ptr<TaskGroup> tasks_;
  std::shared_ptr<LatestResult<NativeMemory>> latest_ = std::make_shared<LatestResult<NativeMemory>>();
  TaskHandle task_;
};

}  // namespace jvmpulse
