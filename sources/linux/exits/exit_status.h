#pragma once

#include <optional>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// What a process's parent learns of its end.
struct ExitStatus {
  int code = 0;
  int signal = 0;  // 0 if it exited by itself

  bool operator==(const ExitStatus&) const = default;
};

// Learns that status without being the parent: from the zombie until the parent has fetched it, and from a
// pidfd afterwards, which takes Linux 6.15.
class ExitStatusReader {
 public:
  // Make it while the process lives.
  explicit ExitStatusReader(const Process& process);

  std::optional<ExitStatus> status_of(const Process& ended) const;

 private:
  Descriptor pidfd_;
  bool may_inspect_;
};

}  // namespace jvmpulse
