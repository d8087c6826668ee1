#pragma once

#include <optional>

#include "durations.h"
#include "status.h"

namespace jvmpulse {

// Cumulative CPU times at the start or the end of a pause.
struct PauseEdge {
  Nanos at{};
  Nanos machine_busy{};
  Nanos user{};
  Nanos system{};
};

struct MutatorUse {
  double machine_ratio = 0;
  double process_ratio = 0;
  // The decaying mean of the CPU time that one interval had on offer: its length times the CPU count.
  double mean_capacity_seconds = 0;
};

// Smoothed CPU use while the application runs, pauses left out. Longer intervals weigh more. The machine's
// busy time and the CPU count must come from one scope: both from the host, or both from a cgroup.
class MutatorCpu {
 public:
  // Opens an interval.
  void pause_end(const PauseEdge& edge);
  // Closes the open interval, if there is one, and folds it in. `cpus` may be fractional.
  void pause_start(const PauseEdge& edge, double cpus);
  // Either edge could not be read: the open interval is lost, and the averages survive.
  void fail();

  Status status() const;
  // Empty unless the status is ok.
  std::optional<MutatorUse> use() const { return failed_ ? std::nullopt : use_; }

 private:
  std::optional<PauseEdge> anchor_;
  std::optional<MutatorUse> use_;
  bool failed_ = false;
};

}  // namespace jvmpulse
