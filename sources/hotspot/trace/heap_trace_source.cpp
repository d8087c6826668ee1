#include "sources/hotspot/trace/heap_trace_source.h"

#include <mutex>
#include <utility>

#include "sources/hotspot/trace/trace_task.h"

namespace jvmpulse {

HeapTraceSource::HeapTraceSource(std::shared_ptr<const Process> process,
                                 std::shared_ptr<HotSpotHandle> handle, std::shared_ptr<TaskGroup> tasks)
    : process_(std::move(process)), handle_(std::move(handle)), tasks_(std::move(tasks)) {}

void HeapTraceSource::request() {
  SharedTrace& shared = handle_->traces();
  const std::scoped_lock lock(shared.mutex);
  auto task = shared.task.lock();
  if (!task || !task->is_running()) {
    task = std::make_shared<const TaskHandle>(tasks_->start_exclusive(make_trace_task(process_, handle_)));
    shared.task = task;
  }
  task_ = std::move(task);
}

Result<std::shared_ptr<const HeapTrace>> HeapTraceSource::read() {
  const auto posted = handle_->traces().latest.get();
  if (!posted) return std::shared_ptr<const HeapTrace>();
  if (!posted->value) return posted->value.problem();
  return std::shared_ptr<const HeapTrace>(posted, &*posted->value);
}

}  // namespace jvmpulse
