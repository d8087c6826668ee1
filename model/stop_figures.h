#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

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
  int waiting_requests = 0;
  std::string subject;  // the peer or the pool; the same for as long as it is stuck
};

// An executor with tasks in its queue, none of whose workers runs.
struct StalledExecutor {
  std::string pool;
  int workers = 0;
  int queued = 0;
  double seconds = 0;
  bool queue_grows = false;
};

// Connections that pile up to one peer.
struct PeerPile {
  std::string address;
  int connections = 0;
  int silent = 0;  // those on which it has never sent a byte
};

// What a server's sockets show of its requests. Counts are of a sample if `is_sample`.
struct RequestFigures {
  enum class Verdict : std::uint8_t { kAnswered, kTooEarly, kUnanswered };

  Verdict verdict = Verdict::kAnswered;
  bool may_await_batch = false;  // they have lain unread, but are too few to say so yet
  std::string subject;           // the peer or the port; the same for as long as they go unanswered
  int port = 0;                  // where most of them wait; 0 if none does
  int unread = 0;
  int abandoned = 0;
  int stalled = 0;  // those unread for 10 s, in which the server took up none that waited
  double longest_seconds = 0;
  std::optional<PeerPile> peer;
  std::optional<std::string> pipe_writer;  // the pool of a thread that is blocked on a full pipe
  bool is_sample = false;
};

struct StopFigures {
  std::optional<OngoingStop> stop;
  std::optional<StoppedTime> stopped_time;  // empty without the JVM's counters
  std::optional<DiskWait> disk_wait;
  std::optional<AcceptBacklog> accept_backlog;
  std::optional<StuckPool> stuck_pool;
  std::optional<StalledExecutor> stalled_executor;
  Result<RequestFigures> requests = RequestFigures{};
  bool kernel_hides_waits = false;  // of a server, whose stuck pools may then go unseen
};

}  // namespace jvmpulse
