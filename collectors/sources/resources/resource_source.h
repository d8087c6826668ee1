#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "collectors/sources/cgroup/membership.h"
#include "collectors/sources/resources/descriptor_counter.h"
#include "collectors/sources/resources/rationed_cgroup.h"

namespace jvmpulse {

// A process's memory, descriptors and threads, and their limits. Use is read every tick, and the limits,
// which take a walk over all ancestors, only now and then.
class ResourceSource {
 public:
  static constexpr std::chrono::seconds kLimitsKeptFor{5};

  explicit ResourceSource(std::shared_ptr<const Process> process);

  Result<ResourceReading> read();

 private:
  void read_limits(std::string_view status, std::chrono::nanoseconds now);
  Result<std::optional<CgroupMemory>> read_memory();
  std::optional<ThreadAllowance> read_threads(std::string_view status);

  std::shared_ptr<const Process> process_;
  PolledFiles files_;
  DescriptorCounter descriptors_;
  std::optional<MemoryOptions> options_;
  CgroupMembership membership_;
  Result<CgroupLineage> memory_cgroup_;
  Result<CgroupLineage> pids_cgroup_;

  std::chrono::nanoseconds limits_due_ = std::chrono::nanoseconds::min();
  Result<std::optional<Ration>> memory_ration_;
  std::optional<Ration> pids_ration_;
  std::optional<double> max_descriptors_;
  std::optional<double> max_user_threads_;
};

}  // namespace jvmpulse
