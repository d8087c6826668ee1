#pragma once

#include <chrono>
#include <memory>

#include "base/result.h"
#include "base/slow_lane.h"
#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/profile/profile.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Takes a brief CPU profile when a collector asks for one, and costs nothing otherwise.
class ProfileSource {
 public:
  static constexpr std::chrono::nanoseconds kDuration = std::chrono::seconds(3);

  ProfileSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> hotspot,
                std::shared_ptr<TaskGroup> tasks);

  // Does nothing while a profile is being taken.
  void request();
  // The latest profile, or null before the first.
  Result<std::shared_ptr<const StackProfile>> read();

 private:
  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> hotspot_;
  std::shared_ptr<TaskGroup> tasks_;
  std::shared_ptr<LatestResult<StackProfile>> latest_ = std::make_shared<LatestResult<StackProfile>>();
  TaskHandle task_;
};

}  // namespace jvmpulse
