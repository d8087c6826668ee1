#pragma once

#include <memory>
#include <optional>

#include "base/task.h"
#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/stacks/thread_dump.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Takes thread dumps of one JVM, a step at a time. It keeps what it has learnt from one dump to the next.
class ThreadDumper {
 public:
  ThreadDumper(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
               DumpDetail detail = DumpDetail::kFull);
  ~ThreadDumper();

  // Goes on with the dump under way, or begins one. Empty until it is complete or has failed.
  std::optional<Result<ThreadDump>> step(const StepBudget& budget);
  // After a step that gave nothing. A dump rests a moment while the JVM collects garbage.
  NextStep next_step() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Takes one full dump, and posts it or the problem that stood in its way.
std::unique_ptr<Task> make_dump_task(std::shared_ptr<const Process> process,
                                     std::shared_ptr<HotSpotHandle> handle,
                                     std::shared_ptr<LatestResult<ThreadDump>> result);
std::unique_ptr<Task> make_dump_task(std::shared_ptr<ThreadDumper> dumper,
                                     std::shared_ptr<LatestResult<ThreadDump>> result);

}  // namespace jvmpulse
