#pragma once

#include <algorithm>

#include "collectors/core/settings.h"
#include "collectors/threads/thread_pools.h"

namespace jvmpulse {

// The pool whose series hold a thread of this name. So no label is made that the pools' limit does not bound.
inline PoolId exported_pool_of(std::string_view name, const ThreadFigures& threads,
                               const Settings& settings) {
  PoolId id = pool_of_thread(name, settings.thread_rules);
  const auto is_it = [&](const PoolFigures& pool) { return pool.role == id.role && pool.name == id.name; };
  if (std::none_of(threads.pools.begin(), threads.pools.end(), is_it)) id.name = kOverflowPool;
  return id;
}

}  // namespace jvmpulse
