#include "sources/linux/cgroup/oom_kills.h"

#include <algorithm>

#include "base/text.h"

namespace jvmpulse {
namespace {

// Those that go with a container: its own, and under crun the scope around that.
std::size_t count_container_levels(const CgroupLineage& cgroup, const std::string& container_id) {
  const auto is_inside = [&](const std::string& level) {
    return !container_id.empty() && contains(level, container_id);
  };
  const auto inside = std::count_if(cgroup.levels.begin(), cgroup.levels.end(), is_inside);
  return std::max<std::size_t>(static_cast<std::size_t>(inside), 1);
}

}  // namespace

std::optional<std::int64_t> read_oom_kills(PolledFiles& files, const CgroupLineage& cgroup,
                                           const std::string& level) {
  const auto text = files.read(cgroup.mount, level + (cgroup.v2 ? "memory.events" : "memory.oom_control"));
  return text ? parse_integer<std::int64_t>(find_keyed_line(*text, "oom_kill").value_or("")) : std::nullopt;
}

OomKillReader::OomKillReader(const Process& process)
    : host_(process.host),
      files_(process.host),
      cgroup_(locate_cgroup(process, process.directory.read_kernel_file("cgroup").optional().value_or(""),
                            "memory")) {
  if (cgroup_) {
    // On v1 a kill is counted in its victim's cgroup alone.
    const std::size_t wanted =
        cgroup_->v2 ? count_container_levels(*cgroup_, process.container.container_id) + 1 : 1;
    while (inodes_.size() < std::min(wanted, cgroup_->levels.size()))
      inodes_.push_back(inode_of(inodes_.size()));
    needs_machine_count_ = !cgroup_->v2 || inodes_.size() < wanted || !read_cgroups().by_level.back();
  }
  note_alive();
}

OomKillReader::Counts OomKillReader::read_cgroups() {
  Counts counts{.at = host_->now()};
  for (std::size_t level = 0; level < inodes_.size(); ++level)
    counts.by_level.push_back(read_oom_kills(files_, *cgroup_, cgroup_->levels[level]));
  return counts;
}

void OomKillReader::note_alive() {
  Counts counts = read_cgroups();
  if (needs_machine_count_ && counts.at >= machine_count_due_) {
    counts.machine = host_->kills->read_shared(host_->procfs, counts.at);
    machine_count_due_ = counts.at + kLongestDying;
  } else if (!recent_.empty()) {
    counts.machine = recent_.back().machine;
  }
  recent_.push_back(std::move(counts));
  // The newest may have been read after the kill.
  while (recent_.size() > 2 && recent_.back().at - recent_[1].at >= kLongestDying) recent_.pop_front();
}

OomKillReader::Verdict OomKillReader::verdict() {
  const Counts& before = recent_.front();
  const Counts now = read_cgroups();
  for (std::size_t level = 0; level < inodes_.size(); ++level) {
    const auto count = before.by_level[level];
    const auto has_risen = [&](const Counts& later) { return later.by_level[level] > count; };
    if (count && (has_risen(now) || std::any_of(recent_.begin(), recent_.end(), has_risen)))
      return level == 0 ? Verdict::kKillInCgroup : Verdict::kKillInParent;
    // A restarted service has a new cgroup under the old name, whose count says nothing.
    if (count && now.by_level[level] && inode_of(level) == inodes_[level]) return Verdict::kNoKill;
  }
  const auto on_machine = before.machine ? MachineKills::read(host_->procfs) : std::nullopt;
  if (!on_machine) return Verdict::kUnknown;
  return on_machine > before.machine ? Verdict::kKillOnMachine : Verdict::kNoKill;
}

std::optional<ino_t> OomKillReader::inode_of(std::size_t level) const {
  const auto folder = cgroup_->mount.status(cgroup_->levels[level]);
  return folder ? std::optional(folder->st_ino) : std::nullopt;
}

}  // namespace jvmpulse
