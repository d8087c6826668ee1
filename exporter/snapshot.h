#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "collectors/core/collector_set.h"
#include "collectors/identity/target_exit.h"

namespace jvmpulse {

struct TargetSnapshot {
  TargetIdentity identity;
  Collected collected;
};

// A process that was watched until it ended.
struct EndedTarget {
  TargetIdentity identity;
  TargetExit exit;
  Figures last;  // of its last sample, findings included
};

// All that one tick found. It never changes once published.
struct Snapshot {
  Nanos taken_at{};   // monotonic
  Nanos wall_time{};  // since the Unix epoch
  Collected machine;
  std::vector<TargetSnapshot> targets;
  std::vector<std::shared_ptr<const EndedTarget>> ended;  // of the last day, newest first; 20 at most
};

// Hands the newest snapshot from the sampler to any number of readers.
class SnapshotStore {
 public:
  void publish(std::shared_ptr<const Snapshot> snapshot) {
    const std::scoped_lock lock(mutex_);
    newest_.swap(snapshot);
  }

  // Null before the first tick.
  std::shared_ptr<const Snapshot> newest() const {
    const std::scoped_lock lock(mutex_);
    return newest_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> newest_;
};

}  // namespace jvmpulse
