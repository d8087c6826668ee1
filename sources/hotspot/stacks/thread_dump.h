#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "sources/hotspot/hotspot_reading.h"
#include "sources/hotspot/stacks/java_stack.h"

namespace jvmpulse {

struct LockWait {
  enum class Kind { kEnterMonitor, kObjectWait, kPark, kClassInitialiser };

  Kind kind = Kind::kPark;            // a park may be on anything, such as a condition, a latch or a future
  JavaLock lock;                      // for a class initialiser, its type is the class
  std::optional<std::int64_t> owner;  // the Java id of the thread that holds it
};

enum class VirtualState { kQueued, kRunning, kParked, kPinned, kBlocked, kWaiting };
inline constexpr std::array<std::string_view, 6> kVirtualStateNames{"queued", "running", "parked",
                                                                    "pinned", "blocked", "waiting"};

struct ThreadStack {
  std::int64_t java_id = 0;  // Thread.threadId()
  int tid = 0;               // as procfs numbers it; for a virtual thread its carrier's, or 0
  std::string name;          // may hold a request's data
  bool is_daemon = false;
  int priority = 0;  // 1 to 10; 0 if it was not read
  JavaState state = JavaState::kUnknown;
  std::optional<VirtualState> virtual_state;  // empty for a platform thread
  std::int64_t carries = 0;  // the Java id of the virtual thread that is mounted on it, which has the wait
  std::optional<LockWait> waits_for;
  std::string peer;  // the address at the other end of the socket that it waits for; else empty
  // Empty for a thread with no Java frames. A problem for one that runs, or whose stack could not be
  // verified.
  SharedStack stack;
  // The newest first. As in the JVM's own dumps, a monitor stays among them during Object.wait().
  std::vector<HeldMonitor> held_monitors;
};

struct VirtualThreads {
  std::int64_t count = 0;
  std::array<double, kVirtualStateNames.size()> by_state{};  // estimated from a sample, where there are many
  int carriers = 0;
  int pinned_carriers = 0;
  std::int64_t queued = 0;          // tasks that wait for a carrier
  std::vector<ThreadStack> sample;  // all that are mounted, and some of the others
  std::optional<Problem> unlisted;  // why there may be more than were counted
  double unmounted_weight = 1;      // how many threads each of those others, whose tid is 0, stands for
};

// A pool of HikariCP. Pools are looked for only when some thread waits in one.
struct ConnectionPool {
  int connections = 0;
  int in_use = 0;  // borrowed and not yet given back
  int most_connections = 0;
  int waiters = 0;
};

enum class DumpDetail {
  kFull,
  // Names, states and frames, and fewer of the unmounted virtual threads. No locks, peers, pools or
  // deadlocks.
  kFramesOnly,
};

struct ThreadDump {
  // Null if the JVM has none, or they could not be read.
  const VirtualThreads* known_virtual_threads() const {
    return virtual_threads && *virtual_threads ? &**virtual_threads : nullptr;
  }
  VirtualThreads* known_virtual_threads() {
    return virtual_threads && *virtual_threads ? &**virtual_threads : nullptr;
  }

  std::chrono::nanoseconds at{};    // monotonic
  std::chrono::nanoseconds cost{};  // the CPU time that it took
  std::vector<ThreadStack> threads;
  Result<std::optional<VirtualThreads>> virtual_threads;  // empty on a JVM that has started none
  // The Java ids of threads that each wait for the next, and the last for the first.
  std::vector<std::vector<std::int64_t>> deadlocks;
  std::optional<Problem> deadlocks_unchecked;    // why there may be others
  std::vector<ConnectionPool> connection_pools;  // those that were found
  // Why some threads have only their stack and the kernel's name, and a Java id of 0: the JVM stood in the
  // middle of a collection, say.
  std::optional<Problem> heap_unread;
};

}  // namespace jvmpulse
