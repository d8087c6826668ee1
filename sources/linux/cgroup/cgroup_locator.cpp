#include "sources/linux/cgroup/cgroup_locator.h"

#include <functional>
#include <utility>

#include "base/text.h"
#include "sources/linux/cgroup/cgroup_parsers.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxMountinfo = std::size_t{32} << 20;
constexpr std::size_t kMaxCgroupDepth = 64;
constexpr std::size_t kMaxEntriesSearched = 100'000;

using MountOpener = std::function<Result<Directory>(const std::string& point)>;

bool lists_process(const Directory& mount, const std::string& level, int pid) {
  const auto members = mount.read_kernel_file(level + "cgroup.procs");
  return members && find_keyed_line(*members, std::to_string(pid));
}

// The cgroup's folder under the mount, ending in '/'. Each name is tried for an unnamed step, and the process
// itself decides where the known names do not.
std::optional<std::string> follow(const Descent& descent, const Directory& mount, int pid) {
  std::vector<std::string> folders{"./"};
  for (std::size_t step = 0; step < descent.unnamed; ++step) {
    for (const std::string& parent : std::exchange(folders, {})) {
      const auto names = mount.list(parent);
      if (!names) continue;
      if (folders.size() + names->size() > kMaxEntriesSearched) return std::nullopt;
      for (const std::string& name : *names) folders.push_back(parent + name + '/');
    }
  }
  for (std::string& folder : folders) {
    for (const std::string& name : descent.names) folder += name + '/';
  }
  std::erase_if(folders, [&](const std::string& folder) { return !mount.status(folder); });
  if (folders.size() > 1) {
    std::erase_if(folders, [&](const std::string& folder) { return !lists_process(mount, folder, pid); });
  }
  return folders.size() == 1 ? std::optional(folders.front()) : std::nullopt;
}

std::vector<std::string> levels_up_from(std::string_view folder) {
  std::vector<std::string> levels;
  for (folder.remove_prefix(2); !folder.empty();) {
    levels.emplace_back(folder);
    folder = folder.substr(0, folder.rfind('/', folder.size() - 2) + 1);
  }
  levels.emplace_back("./");
  return levels;
}

// Of the mounts that show the cgroup, the one that shows the most ancestors.
std::optional<CgroupLineage> best_lineage(std::string_view mountinfo, const CgroupPath& cgroup,
                                          std::string_view controller, int pid,
                                          const MountOpener& open_mount) {
  std::optional<CgroupLineage> best;
  for (const CgroupMount& mount : find_cgroup_mounts(mountinfo, cgroup.v2, controller)) {
    const auto descent = descent_from(mount.root, cgroup.path);
    if (!descent) continue;
    const std::size_t depth = descent->unnamed + descent->names.size();
    if (depth > kMaxCgroupDepth || (best && best->levels.size() > depth)) continue;
    auto directory = open_mount(mount.point);
    const auto folder = directory ? follow(*descent, *directory, pid) : std::nullopt;
    if (!folder) continue;
    best = CgroupLineage{.v2 = cgroup.v2, .mount = std::move(*directory), .levels = levels_up_from(*folder)};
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
  if (auto found = ours ? best_lineage(*ours, *cgroup, controller, process.pid, open_ours) : std::nullopt) {
    return std::move(*found);
  }

  const auto root = process.open_root();
  const auto theirs = root ? read_theirs() : root.problem();
  const MountOpener open_theirs = [&](const std::string& point) { return root->as_root(point); };
  if (auto found =
          theirs ? best_lineage(*theirs, *cgroup, controller, process.pid, open_theirs) : std::nullopt) {
    return std::move(*found);
  }
  if (!root) {
    Problem cause = explain_refusal(process, root.problem());
    if (cause.reason == Reason::kAppArmorForbids || cause.reason == Reason::kSelinuxForbids) return cause;
  }
  return Problem{Reason::kCgroupNotVisible, "no readable mount shows cgroup " + cgroup->path +
                                                (theirs ? "" : "; " + theirs.problem().detail)};
}

Result<CgroupLineage> locate_own_cgroup(const Process& process, std::string_view membership,
                                        std::string_view controller) {
  auto lineage = locate_cgroup(process, membership, controller);
  if (!lineage) return lineage;
  // The top of a mount may also be a container's cgroup. Files tell it from the root of the hierarchy.
  const auto top_has = [&](const char* name) { return static_cast<bool>(lineage->mount.status(name)); };
  const bool top_is_root = lineage->v2
                               ? !top_has("cgroup.events") && !top_has("cpu.max") && !top_has("memory.max")
                               : top_has("release_agent");
  if (top_is_root) lineage->levels.pop_back();
  if (lineage->levels.empty()) return Problem{.reason = Reason::kNotFound};
  return lineage;
}

}  // namespace jvmpulse
