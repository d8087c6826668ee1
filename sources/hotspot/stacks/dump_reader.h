#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "sources/hotspot/stacks/platform_stacks.h"
#include "sources/hotspot/stacks/virtual_stacks.h"
#include "sources/hotspot/stacks/wait_links.h"

namespace jvmpulse::hotspot {

// Reads thread dumps from a JVM's memory, a step at a time. A dump is one pass over all threads. If that
// shows a cycle of waits, the threads of the cycle are read several times more before it is called a
// deadlock.
class DumpReader {
 public:
  // In reads, for each step.
  static constexpr std::size_t kAllowance = 400'000;
  // In one dump, at 24 bytes each. Equal stacks count once, and a held lock counts as four.
  static constexpr std::size_t kMostFrames = 250'000;
  static constexpr std::size_t kMostUnmounted = 4096;
  static constexpr std::size_t kMostUnmountedForFramesOnly = 256;
  static constexpr int kConfirmations = 5;
  // After so many rests in one pause, the dump goes on without the heap.
  static constexpr int kMostRestsInAPause = 100;

  // Throws if the JVM's layout is unknown.
  DumpReader(std::shared_ptr<const HotSpotJvm> jvm, KernelThreads& kernel, DumpDetail detail,
             std::size_t allowance = kAllowance);

  // Works until `is_spent`, and at least a little. Gives the dump once it is complete, without its time and
  // peers; the next step begins another. Throws if the threads cannot be listed.
  std::optional<ThreadDump> step(const std::function<bool()>& is_spent);
  // Whether the next step should wait some milliseconds.
  bool rests() const { return rests_; }
  void start_over() { progress_ = {}; }

 private:
  enum class Phase { kList, kPlatform, kVirtual, kLink, kPools, kDone };
  struct Pass {
    Phase phase = Phase::kList;
    std::vector<Address> listed;
    std::size_t next = 0;
    std::vector<SeenThread> threads;
    std::set<std::int64_t> virtual_ids;
    int carriers = 0;
    bool sweeps = true;  // through the unmounted virtual threads
    Result<VirtualStacks::Sweep> sweep = VirtualStacks::Sweep();
    std::optional<Problem> heap_unread;
  };
  struct ByFrames {
    bool operator()(const SharedStack& one, const SharedStack& other) const;
  };
  struct Progress {
    Pass pass;
    std::optional<Pass> first;  // once it is complete
    std::vector<WaitCycle> cycles;
    std::set<std::int64_t> suspects;  // the threads in those
    int confirmations = 0;
    std::optional<Problem> unconfirmed;
    std::vector<ConnectionPool> pools;
    std::set<SharedStack, ByFrames> stacks;
    std::size_t frames = 0;
    int tries = 0;  // at the piece of work at hand
    int rests_in_pause = 0;
  };

  bool begin_batch();
  // Each does a piece of work, and is false if that must be tried again in a new batch.
  bool advance();
  bool list_threads();
  bool read_platform_thread();
  bool read_virtual_threads();
  bool read_pools();
  void link();
  void take(SeenThread thread);
  bool has_tries_left(int most) { return ++progress_.tries < most; }
  ThreadDump finish();

  std::shared_ptr<const HotSpotJvm> jvm_;
  StackTools tools_;
  PlatformStacks platform_;
  std::optional<VirtualStacks> virtual_;
  Progress progress_;
  bool rests_ = false;
};

}  // namespace jvmpulse::hotspot
