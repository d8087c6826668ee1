#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Follows /proc/PID/cgroup, so that the mounts are searched only when the process moves or a read has failed.
class CgroupMembership {
 public:
  // Call once a tick. When it is true, `files` has forgotten what it held.
  Result<bool> needs_locating(const Process& process, PolledFiles& files, std::chrono::nanoseconds now);
  void note_failure(std::chrono::nanoseconds now);

  // Empty on a kernel without cgroups.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::optional<std::chrono::nanoseconds> locate_at_ = std::chrono::nanoseconds::min();
};

}  // namespace jvmpulse
