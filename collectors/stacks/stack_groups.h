#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/activity.h"
#include "model/pool_id.h"
#include "sources/hotspot/stacks/thread_dump.h"

namespace jvmpulse {

// Virtual threads are too many to be told apart by their names.
inline constexpr std::string_view kVirtualPool = "virtual threads";

// The threads of one pool that have the same state and the same frames, or that lack a stack for the same
// reason.
struct StackGroup {
  const ThreadStack& first() const { return *threads.front(); }

  PoolId pool;
  std::optional<Activity> activity;
  std::vector<const ThreadStack*> threads;  // in the dump, which must outlive this; never empty
  double count = 0;                         // more than those, where they are a sample of virtual threads
};

using PoolOfThread = std::function<PoolId(const ThreadStack&)>;

// The largest group first. The sample of virtual threads is among them, in the pool kVirtualPool.
std::vector<StackGroup> group_stacks(const ThreadDump& dump, const PoolOfThread& pool_of);
// With each thread's pool taken from its name.
std::vector<StackGroup> group_stacks(const ThreadDump& dump, std::span<const ThreadRule> rules = {});

}  // namespace jvmpulse
