#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/pool_id.h"
#include "sources/hotspot/hotspot_reading.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// All of these come from the JVM's memory. States and allocation by pool are in PoolFigures::java.

// The names of threads here are without what varies in them.
struct LockFigures {
  std::vector<Deadlock> deadlocks;
  std::optional<int> deadlocked_threads;  // empty if none is seen, but one cannot be ruled out
  std::optional<Problem> unchecked;       // why there may be deadlocks beyond those that are listed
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
  // Why an executor may be saturated though it is not listed.
  std::optional<Problem> unchecked;
};

// Each is empty while unknown.
struct HotSpotFigures {
  // The capacity of the JDK's direct buffers, or what Netty counts by itself: whichever is nearer to its
  // limit.
  std::optional<MemoryUse> direct_memory;
  std::optional<Problem> direct_memory_unread;  // why it is empty
  std::optional<double> mapped_bytes;
  std::optional<MemoryUse> code_cache;
  Result<CompilerState> compiler;             // stopped only once that has lasted
  std::optional<double> max_metaspace_bytes;  // empty also if there is no limit
  std::optional<double> processors;
  VmFlags flags;
};

}  // namespace jvmpulse
