#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/pool_id.h"

namespace jvmpulse {

// The pool of a thread, from its whole name or from what the kernel has of it. The first rule that matches
// wins.
PoolId pool_of_thread(std::string_view comm, std::span<const ThreadRule> rules);

// "db-pool-12" gives "db-pool", and "pool-3-thread-1" gives "pool-thread".
std::string fold_numbering(std::string_view name);

}  // namespace jvmpulse
