#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "sources/hotspot/stacks/java_stack.h"

namespace jvmpulse {

enum class ProfileKind {
  kCpu,   // threads while they use a CPU
  kWall,  // all threads, whether they run or wait
};

// The samples of one thread that had one stack.
struct ProfileSample {
  int tid = 0;              // 0 for many threads together
  std::string thread_name;  // may hold a request's data
  JavaStack stack;          // empty if the thread is the JVM's own, or if no stack could be had
  bool is_running = true;
  std::int64_t count = 0;           // where there were no ticks to count, `time` in periods, which may be 0
  std::chrono::nanoseconds time{};  // that they stand for
  // The stack lacks its outer frames: it is too deep, or they are a virtual thread's and lay in the heap.
  bool is_truncated = false;
};

struct StackProfile {
  ProfileKind kind = ProfileKind::kCpu;
  std::chrono::nanoseconds at{};  // monotonic: its end
  std::chrono::nanoseconds duration{};
  std::chrono::nanoseconds period{};
  std::vector<ProfileSample> samples;
  std::int64_t unrooted = 0;  // samples of Java threads whose stack is truncated or could not be verified
  std::int64_t lost = 0;      // to a full buffer
  bool has_kernel_time = false;
  bool inlining_blurs = false;  // without -XX:+DebugNonSafepoints, inlined code may count for its caller
  bool is_thinned = false;      // it had too many stacks, so some rare ones count for a similar one
  // Why running threads, or many of them, have no stacks, such as a missing right.
  std::optional<Problem> running_unsampled;
};

}  // namespace jvmpulse
