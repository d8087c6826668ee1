#include "sources/linux/resources/descriptor_counter.h"

#include <algorithm>

namespace jvmpulse {

Result<double> DescriptorCounter::count(const Process& process, std::chrono::nanoseconds now) {
  if (now < due_) return listed_;
  // A copy of procfs on a disk has folders whose size means something else.
  const auto folder = process.directory.status("fd");
  if (!is_on_procfs_) is_on_procfs_ = process.directory.is_on_procfs();
  if (folder && folder->st_size > 0 && *is_on_procfs_) return static_cast<double>(folder->st_size);

  const auto names = process.directory.list("fd");
  if (!names) return names.problem();
  due_ = now + std::min(std::chrono::seconds(names->size() / kListedPerSecond), kLongestWait);
  return listed_ = static_cast<double>(names->size());
}

}  // namespace jvmpulse
