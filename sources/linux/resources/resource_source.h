#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "base/recheck.h"
#include "sources/linux/cgroup/membership.h"
#include "sources/linux/resources/binding_cgroup.h"
#include "sources/linux/resources/descriptor_counter.h"
#include "sources/linux/resources/mapping_counter.h"
#include "sources/linux/resources/user_threads.h"

namespace jvmpulse {

// A process's memory, descriptors, mappings and threads, and their limits. Use is read every tick, and the
// limits, which take a walk over all ancestors, only now and then.
class ResourceSource {
 public:
  static constexpr std::chrono::seconds kLimitsKeptFor{5};

  explicit ResourceSource(std::shared_ptr<const Process> process, std::shared_ptr<TaskGroup> tasks = nullptr);

  Result<ResourceReading> read();

 private:
  void read_limits(std::string_view status, std::chrono::nanoseconds now);
  Result<std::optional<CgroupMemory>> read_memory();
  std::optional<ThreadAllowance> read_threads(std::string_view status);

  std::shared_ptr<const Process> process_;
  PolledFiles files_;
  DescriptorCounter descriptors_;
  MappingCounter mappings_;
  UserThreads user_threads_;
  std::string uid_map_;
  CgroupMembership membership_;
  Result<CgroupLineage> memory_cgroup_;
  Result<CgroupLineage> pids_cgroup_;

  Recheck limits_{kLimitsKeptFor};
  Result<std::optional<BindingLimit>> memory_limit_;
  std::optional<BindingLimit> pids_limit_;
  std::optional<double> max_descriptors_;
  std::optional<double> max_user_threads_;
};

}  // namespace jvmpulse
