#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sources/linux/cgroup/cgroup_locator.h"

namespace jvmpulse {

// How many processes of the cgroup at `level` the kernel has killed for lack of memory. On v2 that includes
// its descendants, even those that are gone.
std::optional<std::int64_t> read_oom_kills(PolledFiles& files, const CgroupLineage& cgroup,
                                           const std::string& level);

// Finds out, once a process has gone, whether the kernel killed for lack of memory as it went. The kernel
// counts kills by cgroup and does not name the victim.
class OomKillReader {
 public:
  enum class Verdict {
    kUnknown,  // no count can be read
    kNoKill,
    kKillInCgroup,
    kKillInParent,   // its cgroup has gone with it, and the parent, such as its pod, counted a kill
    kKillOnMachine,  // no cgroup of its own is left to read, and the machine counted a kill
  };

  // A kill is counted before its victim is gone, and a large process takes seconds to go.
  static constexpr std::chrono::seconds kLongestDying{5};

  // Make it while the process lives: it finds and holds the cgroup's mount.
  explicit OomKillReader(const Process& process);
  OomKillReader(const OomKillReader&) = delete;
  OomKillReader& operator=(const OomKillReader&) = delete;

  // Call on each tick of the process's life, so that earlier kills are not taken for its own.
  void note_alive();
  Verdict verdict();

 private:
  struct Counts {
    std::chrono::nanoseconds at{};
    std::vector<std::optional<std::int64_t>> by_level;  // as in `inodes_`
    std::optional<std::int64_t> machine;
  };

  Counts read_cgroups();
  std::optional<ino_t> inode_of(std::size_t level) const;

  std::shared_ptr<const Host> host_;
  PolledFiles files_;
  Result<CgroupLineage> cgroup_;
  std::vector<std::optional<ino_t>> inodes_;  // from its own cgroup up to the first that outlasts a container
  bool needs_machine_count_ = true;  // that one is out of sight, as from a sidecar, or counts nothing
  std::chrono::nanoseconds machine_count_due_{};
  std::deque<Counts> recent_;  // never empty; the first is kLongestDying older than the last, if any is
};

}  // namespace jvmpulse
