#pragma once

#include <memory>
#include <string>

#include "base/recheck.h"
#include "sources/linux/cgroup/cgroup_locator.h"
#include "sources/linux/waits/waits_reading.h"

namespace jvmpulse {

// Whether a process is stopped, or its cgroup frozen. A cgroup that cannot be seen counts as thawed.
class HaltReader {
 public:
  static constexpr std::chrono::seconds kBetweenMembershipReads{10};

  explicit HaltReader(std::shared_ptr<const Process> process)
      : process_(std::move(process)), files_(process_->host) {}

  // `state` is that of the process's first thread.
  Halt read(char state, std::chrono::nanoseconds now);

 private:
  void locate();

  std::shared_ptr<const Process> process_;
  PolledFiles files_;
  Recheck membership_check_{kBetweenMembershipReads};
  std::string membership_;
  Result<CgroupLineage> v1_;
  Result<CgroupLineage> v2_;
};

}  // namespace jvmpulse
