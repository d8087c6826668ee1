#pragma once

#include <map>
#include <optional>

#include "collectors/drop_in/beans.h"

namespace jvmpulse {

// What the beans learn of a memory pool as each collection ends. From outside it is seen at the next tick.
class PoolHistory {
 public:
  struct Past {
    std::optional<double> allocated;
    std::optional<MemoryUse> collected;  // as its own last collection left it
    std::optional<double> used_after_any_collection;
    double used = 0;  // at the last tick
  };

  void update(const std::vector<PoolBean>& pools, const JvmStats& stats, const Figures& figures);
  // Of a pool that update() has seen.
  const Past& of(const PoolBean& pool) const { return pools_.at(pool.name); }

 private:
  struct Collections {
    double any = 0;
    double of_old = 0;
  };

  std::map<std::string_view, Past> pools_;
  std::optional<Collections> counted_;
};

}  // namespace jvmpulse
