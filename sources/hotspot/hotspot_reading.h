#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// All that leaves the reader of a JVM's memory: numbers, and the names of threads and classes, which are
// bounded and printable. A thread's name may hold a request's data: collectors show only a part of it.

// Those of a closed list of flags, with the values that ergonomics chose. A switch is 0 or 1.
struct VmFlags {
  using Value = std::pair<std::string_view, double>;

  // Empty if this JVM has no such flag, or if its value stands for "no limit".
  std::optional<double> number(std::string_view name) const {
    const auto found = std::ranges::find(values, name, &Value::first);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }
  bool is_on(std::string_view name) const { return number(name).value_or(0) != 0; }

  std::vector<Value> values;  // in the order of their names
};

enum class JavaState { kRunnable, kBlocked, kWaiting, kTimedWaiting, kUnknown };
inline constexpr std::array<std::string_view, 5> kJavaStateNames{"runnable", "blocked", "waiting",
                                                                 "timed_waiting", "unknown"};

struct JavaThread {
  int tid = 0;       // as procfs numbers it
  std::string name;  // empty while it cannot be read
  JavaState state = JavaState::kUnknown;
  bool waits_for_lock = false;  // a monitor, or a lock of java.util.concurrent
  std::uint64_t allocated = 0;  // bytes, since it started

  bool operator==(const JavaThread&) const = default;
};

// A thread that has no name yet is called by its number.
struct ThreadLabel {
  int tid = 0;
  std::string name;
};

struct ContendedLock {
  std::string type;  // such as "com.shop.Cart"; empty if unknown
  std::optional<ThreadLabel> holder;
  int waiters = 0;
};

// Each thread waits for a lock that the next one holds, and the last for one that the first holds.
struct Deadlock {
  struct Link {
    ThreadLabel thread;
    std::string lock_type;
    bool is_monitor = false;
  };
  std::vector<Link> links;
};

// A ThreadPoolExecutor, the JDK's or Tomcat's.
struct Executor {
  ThreadLabel member;  // one of its workers
  int workers = 0;
  int busy = 0;                     // workers that are in a task, whatever they do there
  std::optional<int> most_workers;  // empty if it has no limit
  std::optional<int> queued;        // empty for a queue that keeps no count
  bool has_finished_tasks = false;
};

// The Java threads as changes, so that an idle thread costs nothing.
struct JavaThreads {
  std::vector<int> ended;  // before `changed`, where the same tid may return
  std::vector<JavaThread> changed;
  std::optional<ContendedLock> most_contended;
  std::vector<Deadlock> deadlocks;
  Result<std::vector<Executor>> executors;
  // Why there may be a deadlock beyond those that are listed.
  std::optional<Problem> unchecked;
  bool has_young_chain = false;  // of waits for locks, which the next samples may show to be a deadlock
};

struct BufferPool {
  double count = 0;
  double used = 0;      // bytes, with padding
  double capacity = 0;  // bytes, as asked for. The limit applies to these.
};

struct BufferPools {
  BufferPool direct;
  std::optional<double> direct_limit;
  std::optional<BufferPool> mapped;
  std::optional<BufferPool> mapped_sync;     // on non-volatile memory, from JDK 14
  std::optional<double> pending_finalizers;  // objects; no buffers, but counted beside their limit
};

// Direct memory that Netty counts by itself.
struct NettyPool {
  double share() const { return limit ? used / *limit : 0; }

  double used = 0;
  std::optional<double> limit;
};

enum class CompilerState {
  kOn,
  kNeverOn,  // as under -Xint
  kStopped,  // until the code cache has room again
  kOff,      // for good
};

struct CodeCache {
  struct Segment {
    std::string_view name;  // "non_nmethods", "profiled" or "non_profiled"; "all" where there is only one
    double used = 0;
    double committed = 0;
    double max = 0;
  };

  double used() const { return sum_of(&Segment::used); }
  double limit() const { return sum_of(&Segment::max); }
  double sum_of(double Segment::*part) const {
    double sum = 0;
    for (const Segment& segment : segments) sum += segment.*part;
    return sum;
  }

  std::vector<Segment> segments;
};

struct HotSpotReading {
  std::chrono::nanoseconds at{};
  VmFlags flags;
  std::optional<double> processors;  // as the JVM counted them at its start
  Result<JavaThreads> threads;
  Result<BufferPools> buffers;
  Result<std::optional<NettyPool>> netty = std::optional<NettyPool>();
  Result<CodeCache> code_cache;
  Result<CompilerState> compiler;
};

}  // namespace jvmpulse
