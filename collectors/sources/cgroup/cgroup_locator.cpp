#include "collectors/sources/cgroup/cgroup_locator.h"

#include <functional>

#include "collectors/sources/cgroup/cgroup_parsers.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxMountinfo = std::size_t{32} << 20;
constexpr std::size_t kMaxCgroupDepth = 64;

using MountOpener = std::function<Result<Directory>(const std::string& point)>;

// Of the mounts that show the cgroup, the one that shows the most ancestors.
std::optional<CgroupLineage> best_lineage(std::string_view mountinfo, const CgroupPath& cgroup,
                                          std::string_view controller, const MountOpener& open_mount) {
  std::optional<CgroupLineage> best;
  for (const CgroupMount& mount : find_cgroup_mounts(mountinfo, cgroup.v2, controller)) {
    const auto steps = steps_below(mount.root, cgroup.path);
    if (!steps || steps->size() > kMaxCgroupDepth || (best && best->levels.size() > steps->size())) continue;
    std::vector<std::string> levels{"./"};
    std::string level;
    for (const std::string& step : *steps) levels.insert(levels.begin(), level += step + '/');
    auto directory = open_mount(mount.point);
    if (!directory || !directory->status(levels.front())) continue;
    best = CgroupLineage{.v2 = cgroup.v2, .mount = std::move(*directory), .levels = std::move(levels)};
  }
  return best;
}

Result<Directory> open_under_sysfs(const Host& host, const std::string& point) {
  constexpr std::string_view kSysfs = "/sys";
  return Directory::open(point.starts_with("/sys/") ? host.sysfs_path + point.substr(kSysfs.size()) : point);
}

}  // namespace

Result<CgroupLineage> locate_cgroup(const Process& process, std::string_view membership,
                                    std::string_view controller) {
  const auto cgroup = find_cgroup_path(membership, controller);
  if (!cgroup) return Problem{.reason = Reason::kNotFound};
  const Host& host = *process.host;
  const auto read_theirs = [&] { return process.directory.read_kernel_file("mountinfo", kMaxMountinfo); };

  // A procfs in which we are no process has no "self"; it comes with a sysfs that is laid out as its own is.
  auto ours = host.procfs.read_kernel_file("self/mountinfo", kMaxMountinfo);
  if (!ours) ours = read_theirs();
  const MountOpener open_ours = [&](const std::string& point) { return open_under_sysfs(host, point); };
  if (auto found = ours ? best_lineage(*ours, *cgroup, controller, open_ours) : std::nullopt) {
    return std::move(*found);
  }

  const auto root = process.open_root();
  const auto theirs = root ? read_theirs() : root.problem();
  const MountOpener open_theirs = [&](const std::string& point) { return root->as_root(point); };
  if (auto found = theirs ? best_lineage(*theirs, *cgroup, controller, open_theirs) : std::nullopt) {
    return std::move(*found);
  }
  return Problem{Reason::kCgroupNotVisible, "no readable mount shows cgroup " + cgroup->path +
                                                (theirs ? "" : "; " + theirs.problem().detail)};
}

}  // namespace jvmpulse
