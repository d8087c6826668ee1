#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/durations.h"

namespace jvmpulse {

enum class ExitReason : std::uint8_t { kOomKill, kOutOfMemoryError, kCrash, kKilled, kOrderly, kUnknown };
inline constexpr std::size_t kExitReasonCount = static_cast<std::size_t>(ExitReason::kUnknown) + 1;

// The value of the `reason` label.
constexpr std::string_view name_of(ExitReason reason) {
  constexpr std::array<std::string_view, kExitReasonCount> kNames{
      "oom_kill", "out_of_memory_error", "crash", "killed", "orderly", "unknown"};
  return kNames.at(static_cast<std::size_t>(reason));
}

// One line, without a full stop.
constexpr std::string_view title_of(ExitReason reason) {
  constexpr std::array<std::string_view, kExitReasonCount> kTitles{"Killed by the kernel for lack of memory",
                                                                   "Ended by an OutOfMemoryError",
                                                                   "Crashed",
                                                                   "Killed",
                                                                   "Shut down in order",
                                                                   "Ended for an unknown reason"};
  return kTitles.at(static_cast<std::size_t>(reason));
}

// How one life of a target ended.
struct TargetExit {
  ExitReason reason = ExitReason::kUnknown;
  std::string evidence;  // plain sentences
  Nanos at{};            // when it was noticed; monotonic
  Nanos wall_time{};     // the same, since the Unix epoch
  std::optional<Nanos> lifetime;
};

// This life of a target, and those before it.
struct LifeFigures {
  struct EarlierExit {
    TargetExit exit;
    Nanos ago{};
  };

  std::optional<Nanos> uptime;
  std::vector<EarlierExit> earlier_exits;  // under this name in the last hour, newest first; 16 at most
};

}  // namespace jvmpulse
