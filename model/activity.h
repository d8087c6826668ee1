#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jvmpulse {

// What a thread does, by its stack.
enum class Activity : std::uint8_t {
  kIdle,  // it waits for work
  kRunning,
  kLock,
  kSocket,
  kFile,  // or a pipe
  kConnectionPool,
  kTask,  // it waits for what another thread does
  kSleep,
};

// The values of the `activity` label.
inline constexpr std::array<std::string_view, 8> kActivityNames{"idle", "running",         "lock", "socket",
                                                                "file", "connection_pool", "task", "sleep"};

constexpr std::string_view name_of(Activity activity) {
  return kActivityNames.at(static_cast<std::size_t>(activity));
}

}  // namespace jvmpulse
