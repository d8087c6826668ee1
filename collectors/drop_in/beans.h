#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/facts.h"
#include "model/figures.h"

namespace jvmpulse {

// What Java's management beans would say, as far as it can be known from outside. The libraries whose names
// jvmpulse can take read those beans. What is unknown is empty, and a `max` of kNoBeanLimit says "no limit".

inline constexpr double kNoBeanLimit = -1;

struct PoolBean {
  enum class Kind { kEden, kSurvivor, kOld, kWholeHeap, kNonHeap };

  std::string_view name;
  Kind kind = Kind::kNonHeap;
  MemoryUse use;
};

struct BufferBean {
  std::string_view name;
  BufferPool pool;
};

struct ThreadStateCounts {
  double runnable = 0;
  double blocked = 0;
  double waiting = 0;
  double timed_waiting = 0;
  double unknown = 0;
};

// Such as 21; 1 for JDK 8.
int feature_release_of(const JvmStats& stats);
// What Runtime.availableProcessors() returns.
std::optional<double> available_processors(const Facts& facts, const Figures& figures);
std::vector<PoolBean> pool_beans(const Facts& facts, const JvmStats& stats);
std::optional<MemoryUse> heap_bean(const Facts& facts, const JvmStats& stats);
// Empty unless the code cache and the metaspace are both known.
std::optional<MemoryUse> non_heap_bean(const std::vector<PoolBean>& pools);
// Empty if Java has no bean for that kind of CollectionTotals.
std::string_view collector_bean(const JvmStats& stats, std::string_view kind);
std::vector<BufferBean> buffer_beans(const Facts& facts, const JvmStats& stats);
std::optional<ThreadStateCounts> thread_state_counts(const Facts& facts, const Figures& figures);
// The property java.runtime.name, which follows from the VM's name.
std::string_view runtime_name(const JvmStats& stats);
std::string runtime_version(const JvmStats& stats);

}  // namespace jvmpulse
