#include "sources/hotspot/stacks/stacks_source.h"

#include <utility>

namespace jvmpulse {

StacksSource::StacksSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                           std::shared_ptr<TaskGroup> tasks)
    : dumper_(std::make_shared<ThreadDumper>(std::move(process), std::move(handle))),
      tasks_(std::move(tasks)) {}

void StacksSource::request() {
  if (!task_.is_running()) task_ = tasks_->start(make_dump_task(dumper_, latest_));
}

Result<std::shared_ptr<const ThreadDump>> StacksSource::read() {
  const auto posted = latest_->get();
  if (!posted) return std::shared_ptr<const ThreadDump>();
  if (!posted->value) return posted->value.problem();
  return std::shared_ptr<const ThreadDump>(posted, &*posted->value);
}

}  // namespace jvmpulse
