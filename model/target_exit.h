#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/durations.h"
#include "model/target_identity.h"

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

constexpr bool is_failure(ExitReason reason) {
  return reason == ExitReason::kOomKill || reason == ExitReason::kOutOfMemoryError ||
         reason == ExitReason::kCrash;
}

// How one life of a target ended.
struct TargetExit {
  ExitReason reason = ExitReason::kUnknown;
  std::string evidence;  // plain sentences
  Nanos at{};            // when it was noticed; monotonic
  Nanos wall_time{};     // the same, since the Unix epoch
  std::optional<Nanos> lifetime;
  bool has_error_status = false;  // it exited by itself, and not with 0
  ProcessOrigin origin;
  // As they last were, so that sizes that failed are not advised again. In bytes.
  std::optional<double> max_heap;
  std::optional<double> memory_limit;
  bool heap_was_full = false;
};

// This life of a target, and those before it.
struct LifeFigures {
  struct EarlierExit {
    TargetExit exit;
    Nanos ago{};
  };

  std::optional<Nanos> uptime;
  // Under this name in the last hour, newest first; 16 at most. The ends of jobs, probes and tools that had
  // done their work are left out.
  std::vector<EarlierExit> earlier_exits;
};

}  // namespace jvmpulse
