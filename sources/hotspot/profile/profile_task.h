#pragma once

#include <chrono>
#include <memory>

#include "base/task.h"
#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/profile/profile.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

struct ProfileRequest {
  static constexpr std::chrono::nanoseconds kLongest = std::chrono::minutes(5);
  static constexpr int kMostHertz = 1000;

  ProfileKind kind = ProfileKind::kCpu;
  std::chrono::nanoseconds duration{};  // cut to kLongest
  int hertz = 99;                       // of running threads; kept within 1 and kMostHertz
};

// A task that posts once, at its end: the profile, or why there is none. A missing right to sample is no
// failure: see StackProfile::running_unsampled.
std::unique_ptr<Task> make_profile_task(std::shared_ptr<const Process> process,
                                        std::shared_ptr<HotSpotHandle> hotspot, ProfileRequest request,
                                        std::shared_ptr<LatestResult<StackProfile>> result);

}  // namespace jvmpulse
