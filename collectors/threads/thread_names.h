#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace jvmpulse {

enum class Role { kGc, kJit, kVm, kApp };

std::string_view name_of(Role role);

// A user's rule for the threads in whose name `match` is found.
struct ThreadRule {
  std::shared_ptr<const re2::RE2> match;
  std::string pool;          // may hold \1 for a group; empty keeps the usual name
  std::optional<Role> role;  // empty keeps the usual role

  bool operator==(const ThreadRule&) const = default;
};

struct PoolId {
  Role role = Role::kApp;
  std::string name;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison with 0 for a pointer's
  auto operator<=>(const PoolId&) const = default;
};

// The pool of a thread, from its whole name or from what the kernel has of it. The first rule that matches
// wins.
PoolId pool_of_thread(std::string_view comm, std::span<const ThreadRule> rules);

// "db-pool-12" gives "db-pool", and "pool-3-thread-1" gives "pool-thread".
std::string fold_numbering(std::string_view name);

}  // namespace jvmpulse
