#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/cgroup/cpu_limits.h"

namespace jvmpulse {

// A process's place in one hierarchy. The path starts at the reader's cgroup namespace, so it may hold "..".
struct CgroupPath {
  bool v2 = false;
  std::string path;
};

// From /proc/PID/cgroup: the v1 hierarchy that has `controller`, else the v2 hierarchy.
std::optional<CgroupPath> find_cgroup_path(std::string_view membership, std::string_view controller);

struct CgroupMount {
  std::string root;  // the cgroup that appears at the mount point, as a CgroupPath names it
  std::string point;
};

// From /proc/PID/mountinfo: the mounts of the v2 hierarchy, or of the v1 hierarchy that has `controller`.
std::vector<CgroupMount> find_cgroup_mounts(std::string_view mountinfo, bool v2, std::string_view controller);

// The way from one cgroup down to another.
struct Descent {
  // The first steps, where they lead through ancestors of the reader's namespace, which ".." leaves unnamed.
  std::size_t unnamed = 0;
  std::vector<std::string> names;
};
// Nothing if `path` is not below `root`.
std::optional<Descent> descent_from(std::string_view root, std::string_view path);

// v2's cpu.max, or v1's quota and period with a blank between. No quota gives infinity.
std::optional<double> parse_quota_cores(std::string_view text);

// cpu.stat of v1 or v2. Nothing where the CPU controller is off.
std::optional<Throttling> parse_throttling(std::string_view text);

// What a cgroup's path tells of the container; a field is empty where it tells nothing.
struct ContainerIdentity {
  std::string pod_uid;
  std::string container_id;
};
// Knows containerd, CRI-O, Docker and Podman under the systemd and cgroupfs drivers.
ContainerIdentity parse_container_identity(std::string_view membership);

}  // namespace jvmpulse
