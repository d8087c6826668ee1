#include "sources/linux/cgroup/oom_kills.h"

#include "base/text.h"

namespace jvmpulse {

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
  note_alive();
}

OomKillReader::Counts OomKillReader::read() {
  Counts counts{.at = host_->now()};
  if (!cgroup_) return counts;
  const auto& levels = cgroup_->levels;
  counts.own = read_oom_kills(files_, *cgroup_, levels[0]);
  if (cgroup_->v2 && levels.size() > 1) counts.parent = read_oom_kills(files_, *cgroup_, levels[1]);
  return counts;
}

void OomKillReader::note_alive() {
  recent_.push_back(read());
  while (recent_.size() > 1 && recent_.back().at - recent_[1].at >= kLongestDying) recent_.pop_front();
}

OomKillReader::Verdict OomKillReader::verdict() {
  const Counts& before = recent_.front();
  const Counts now = read();
  if (before.own && (now.own > before.own || recent_.back().own > before.own)) return Verdict::kKillInCgroup;
  // A restarted service has a new cgroup under the old name, whose count says nothing.
  if (before.own && now.own && cgroup_inode() == inode_) return Verdict::kNoKill;
  if (!before.parent || !now.parent) return Verdict::kUnknown;
  return now.parent > before.parent ? Verdict::kKillInParent : Verdict::kNoKill;
}

std::optional<ino_t> OomKillReader::cgroup_inode() const {
  if (!cgroup_) return std::nullopt;
  const auto folder = cgroup_->mount.status(cgroup_->levels.front());
  return folder ? std::optional(folder->st_ino) : std::nullopt;
}

}  // namespace jvmpulse
