#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "collectors/threads/public_name.h"
#include "model/pool_id.h"

namespace jvmpulse {

// What may be shown of one name of a thread, whole or as the kernel has it. No name leaves a collector but
// through this.
struct ThreadName {
  PublicName shown;  // such as "db-pool-12"; never empty
  PoolId pool;       // such as "db-pool"
};
ThreadName thread_name_of(std::string_view name);

// The pool that the first rule to match `name` makes of `usual`.
std::optional<PoolId> pool_by_rules(std::string_view name, PoolId usual, std::span<const ThreadRule> rules);

// The pool of a thread by this one name. ThreadCensus knows better, since it has seen the thread's other
// names.
PoolId pool_of_thread(std::string_view name, std::span<const ThreadRule> rules);

// "db-pool-12" gives "db-pool", and "pool-3-thread-1" gives "pool-thread".
std::string fold_numbering(std::string_view name);

}  // namespace jvmpulse
