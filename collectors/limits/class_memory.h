#pragma once

#include <optional>

#include "collectors/state_archive.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// How much of its limit the metaspace, or the class space, takes now. The JVM refreshes its counters of them
// only at a collection, and its count of classes at once; so the classes loaded since then are added, at what
// the latest ones have cost.
class ClassMemory {
 public:
  double estimate(const MemoryUse& use, double classes);
  // Whether that estimate lacks classes whose cost is not yet known.
  bool is_behind() const { return is_behind_; }

  void keep(StateArchive& archive) { archive(newest_, baseline_, bytes_per_class_, most_used_, committed_); }

 private:
  struct Refresh {
    void keep(StateArchive& archive) { archive(used, taken, classes); }

    double used = 0;
    double taken = 0;
    double classes = 0;
  };

  std::optional<Refresh> newest_;
  std::optional<Refresh> baseline_;  // for the cost of a class
  std::optional<double> bytes_per_class_;
  bool is_behind_ = false;
  double most_used_ = 0;
  double committed_ = 0;
};

}  // namespace jvmpulse
