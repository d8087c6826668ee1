#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/pool_id.h"
#include "sources/hotspot/hotspot_reading.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// All of these take --read-memory. States and allocation by pool are in PoolFigures::java.

struct LockFigures {
  std::vector<Deadlock> deadlocks;
  std::optional<int> deadlocked_threads;  // empty if none is seen, but some threads cannot be read
  std::optional<ContendedLock> most_contended;
};

// The executors whose workers are in one pool, added up.
struct ExecutorFigures {
  PoolId pool;
  int workers = 0;
  int busy = 0;
  std::optional<int> most_workers;
  std::optional<int> queued;
};

// A pool that has no thread to spare now, or had none a moment ago.
struct SaturatedPool {
  PoolId pool;
  double share = 0;  // of the last 10 s
  int threads = 0;
  std::optional<int> queued;
};

struct PoolLoadFigures {
  std::vector<ExecutorFigures> executors;
  std::vector<SaturatedPool> saturated;  // the longest saturated first, then the largest
};

// Each is empty while unknown.
struct HotSpotFigures {
  std::optional<MemoryUse> direct_memory;  // the capacity of direct buffers, against its limit
  std::optional<double> mapped_bytes;
  std::optional<MemoryUse> code_cache;
  std::optional<double> max_metaspace_bytes;  // empty also if there is no limit
  std::optional<double> processors;
  VmFlags flags;
};

}  // namespace jvmpulse
