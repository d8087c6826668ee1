#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "sources/linux/cgroup/cgroup_locator.h"

namespace jvmpulse {

// How many processes of the cgroup at `level` the kernel has killed for lack of memory. On v2 that includes
// its descendants, even those that are gone.
std::optional<std::int64_t> read_oom_kills(PolledFiles& files, const CgroupLineage& cgroup,
                                           const std::string& level);

// Tells, once a process has gone, whether the kernel killed for lack of memory as it went. The kernel counts
// kills by cgroup and does not name the victim.
class OomKillReader {
 public:
  enum class Verdict {
    kUnknown,  // no count can be read
    kNoKill,
    kKillInCgroup,
    kKillInParent,  // its cgroup has gone with it, and the parent, such as its pod, counted a kill
  };

  // A kill is counted before its victim is gone, and a large process takes seconds to go.
  static constexpr std::chrono::seconds kLongestDying{5};

  // Make it while the process lives: it finds and holds the cgroup's mount.
  explicit OomKillReader(const Process& process);
  OomKillReader(const OomKillReader&) = delete;
  OomKillReader& operator=(const OomKillReader&) = delete;

  // Call on each tick of the process's life, so that earlier kills are not laid at its door.
  void note_alive();
  Verdict verdict();

 private:
  struct Counts {
    std::chrono::nanoseconds at{};
    std::optional<std::int64_t> own;
    std::optional<std::int64_t> parent;
  };

  Counts read();
  std::optional<ino_t> cgroup_inode() const;

  std::shared_ptr<const Host> host_;
  PolledFiles files_;
  Result<CgroupLineage> cgroup_;
  std::optional<ino_t> inode_ = cgroup_inode();
  std::deque<Counts> recent_;  // never empty; the first is kLongestDying older than the last, if any is
};

}  // namespace jvmpulse
