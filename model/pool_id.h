#pragma once

#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace jvmpulse {

enum class Role { kGc, kJit, kVm, kApp };

constexpr std::string_view name_of(Role role) {
  constexpr std::array<std::string_view, 4> kNames{"gc", "jit", "vm", "app"};
  return kNames.at(static_cast<std::size_t>(role));
}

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

}  // namespace jvmpulse
