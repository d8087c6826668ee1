#include "sources/hotspot/profile/profile_source.h"

#include <utility>

#include "sources/hotspot/profile/profile_task.h"

namespace jvmpulse {

ProfileSource::ProfileSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> hotspot,
                             std::shared_ptr<TaskGroup> tasks)
    : process_(std::move(process)), hotspot_(std::move(hotspot)), tasks_(std::move(tasks)) {}

void ProfileSource::request() {
  if (task_.is_running()) return;
  task_ = tasks_->start(make_profile_task(process_, hotspot_, {ProfileKind::kCpu, kDuration}, latest_));
}

Result<std::shared_ptr<const StackProfile>> ProfileSource::read() {
  const auto posted = latest_->get();
  if (!posted) return std::shared_ptr<const StackProfile>();
  if (!posted->value) return posted->value.problem();
  return std::shared_ptr<const StackProfile>(posted, &*posted->value);
}

}  // namespace jvmpulse
