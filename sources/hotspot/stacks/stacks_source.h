#pragma once

#include <memory>

#include "base/slow_lane.h"
#include "sources/hotspot/stacks/dump_task.h"

namespace jvmpulse {

// One JVM's latest thread dump. It costs nothing until one is requested.
class StacksSource {
 public:
  StacksSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
               std::shared_ptr<TaskGroup> tasks);

  // Starts a dump on the slow lane, unless one is under way.
  void request();
  // Null before the first.
  Result<std::shared_ptr<const ThreadDump>> read();

 private:
  std::shared_ptr<ThreadDumper> dumper_;  // used by one task at a time
  std::shared_ptr<TaskGroup> tasks_;
  std::shared_ptr<LatestResult<ThreadDump>> latest_ = std::make_shared<LatestResult<ThreadDump>>();
  TaskHandle task_;
};

}  // namespace jvmpulse
