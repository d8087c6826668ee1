#include "collectors/sources/proc/host.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace jvmpulse {
namespace {

// Each held descriptor pins about 5 KB of kernel memory that counts against our container.
constexpr rlim_t kMostHeldDescriptors = 2560;
// Left for connections, logs and the few directories that each target holds.
constexpr rlim_t kReservedDescriptors = 512;

int descriptors_to_spare() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur <= kReservedDescriptors) return 0;
  return static_cast<int>(std::min(kMostHeldDescriptors, limit.rlim_cur - kReservedDescriptors));
}

}  // namespace

Result<std::shared_ptr<const Host>> Host::open(const std::string& procfs_path, const std::string& sysfs_path,
                                               MonotonicClock clock) {
  auto procfs = Directory::open(procfs_path);
  if (!procfs) return procfs.problem();
  const bool own =
      procfs->is_on_procfs() && procfs->read_link("self").optional() == std::to_string(::getpid());
  return std::make_shared<const Host>(
      Host{.procfs = std::move(*procfs),
           .sysfs_path = sysfs_path,
           .own_pid_namespace = own,
           .now = std::move(clock),
           .spare_descriptors = std::make_shared<std::atomic<int>>(descriptors_to_spare())});
}

}  // namespace jvmpulse
