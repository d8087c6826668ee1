#pragma once

#include <optional>
#include <vector>

#include "collectors/state_archive.h"
#include "model/resource_figures.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// Estimates how much of the heap is in memory, for a JVM whose memory cannot be read to measure that.
//
// A page becomes resident when it is first used, and stays so until the JVM gives it back. So each pool is as
// resident as it has ever been full. That is too little for a heap of regions, whose pools move about.
class ResidentHeap {
 public:
  // `anonymous` is all of the process's such memory, in swap or not. Not for ZGC, whose heap is shared
  // memory.
  MemoryFigures::Heap estimate(const JvmStats& stats, const MemoryUse& heap, double anonymous);

  // From JDK 25, eden reads 0 between collections, so its first filling does not show.
  bool may_grow_unseen() const { return may_grow_unseen_; }

  void keep(StateArchive& archive) { archive(pools_, first_, previous_); }

 private:
  struct Pool {
    void keep(StateArchive& archive) { archive(touched, committed); }

    double touched = 0;
    double committed = 0;
  };
  struct FirstSight {
    void keep(StateArchive& archive) { archive(anonymous, heap_at_most); }

    double anonymous = 0;
    double heap_at_most = 0;
  };
  struct Tick {
    void keep(StateArchive& archive) { archive(anonymous, committed, young_collections, full_collections); }

    double anonymous = 0;
    double committed = 0;
    double young_collections = 0;
    double full_collections = 0;
  };

  std::vector<Pool> pools_;
  std::optional<FirstSight> first_;
  std::optional<Tick> previous_;
  bool may_grow_unseen_ = false;
};

}  // namespace jvmpulse
