#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

enum class StopCause : std::uint8_t { kSignal, kDebugger, kFreezer, kGcPause, kSafepoint };

// The value of the `cause` label.
constexpr std::string_view name_of(StopCause cause) {
  switch (cause) {
    case StopCause::kSignal:
      return "signal";
    case StopCause::kDebugger:
      return "debugger";
    case StopCause::kFreezer:
      return "freezer";
    case StopCause::kGcPause:
      return "gc_pause";
    case StopCause::kSafepoint:
      break;
  }
  return "safepoint";
}

// The application is not running now.
struct OngoingStop {
  StopCause cause = StopCause::kSignal;
  double seconds = 0;  // at least
};

// Over the last minute. Stopped time is that in safepoints, the wait for them included, or halted by the
// kernel.
struct StoppedTime {
  double ratio = 0;
  double longest_seconds = 0;  // at least
  double sync_ratio = 0;       // waiting for the last thread to reach a safepoint
  double longest_sync_seconds = 0;
};

// Threads that have not come out of an uninterruptible sleep for some seconds. Texts are printable.
struct DiskWait {
  int threads = 0;  // at least
  double longest_seconds = 0;
  std::string pool;             // of the thread that has waited longest
  std::string kernel_function;  // may be empty
};

// The longest accept queue that has not been empty for some time.
struct AcceptBacklog {
  int port = 0;
  int connections = 0;
  int most_connections = 0;
  double seconds = 0;
};

// A pool whose threads have stopped running although there is work. Texts are printable.
struct StuckPool {
  std::string name;
  int threads = 0;
  int still = 0;  // those that have not run for `seconds`
  double seconds = 0;
  std::optional<int> grew_from;
  int on_sockets = 0;
  std::string peer;  // empty unless it has about as many connections as wait on sockets
  int peer_connections = 0;
  int unread_requests = 0;
};

struct StopFigures {
  std::optional<OngoingStop> stop;
  std::optional<StoppedTime> stopped_time;  // empty without the JVM's counters
  std::optional<DiskWait> disk_wait;
  std::optional<AcceptBacklog> accept_backlog;
  std::optional<StuckPool> stuck_pool;
};

}  // namespace jvmpulse
