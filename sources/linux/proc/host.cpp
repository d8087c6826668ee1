#include "sources/linux/proc/host.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace jvmpulse {
namespace {

// Each held descriptor pins about 6 KB of kernel memory that counts against our container.
constexpr rlim_t kMostHeldDescriptors = 2560;
constexpr rlim_t kLeastUnheldDescriptors = 512;
constexpr rlim_t kDescriptorsForServing = 72;
// Its /proc folders, its cgroups' mounts, its hsperfdata, its memory, its logs and output, and the witnesses
// of its end.
constexpr rlim_t kDescriptorsOfATarget = 24;
constexpr rlim_t kMostProcesses = 1000;

struct DescriptorBudget {
  rlim_t held;
  rlim_t processes;
};

DescriptorBudget divide_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t all = std::max(limit.rlim_cur, kDescriptorsForServing + kDescriptorsOfATarget);
  const rlim_t held = all <= kLeastUnheldDescriptors ? 0 : std::min(kMostHeldDescriptors, all / 2);
  return {held, std::min(kMostProcesses, (all - held - kDescriptorsForServing) / kDescriptorsOfATarget)};
}

}  // namespace

Result<std::shared_ptr<const Host>> Host::open(const std::string& procfs_path, const std::string& sysfs_path,
                                               MonotonicClock clock, const std::string& logs_path) {
  auto procfs = Directory::open(procfs_path);
  if (!procfs) return procfs.problem();
  const bool own =
      procfs->is_on_procfs() && procfs->read_link("self").optional() == std::to_string(::getpid());
  const DescriptorBudget budget = divide_descriptors();
  Confinement confinement(*procfs);
  return std::make_shared<const Host>(
      Host{.procfs = std::move(*procfs),
           .sysfs_path = sysfs_path,
           .logs_path = logs_path,
           .own_pid_namespace = own,
           .now = std::move(clock),
           .spare_descriptors = std::make_shared<std::atomic<int>>(static_cast<int>(budget.held)),
           .most_processes = budget.processes,
           .confinement = std::move(confinement)});
}

}  // namespace jvmpulse
