#pragma once

#include <memory>
#include <optional>

#include "sources/hotspot/profile/sample_unwinder.h"
#include "sources/hotspot/profile/thread_index.h"
#include "sources/hotspot/stacks/stack_tools.h"
#include "sources/linux/perf/undumped_memory.h"

namespace jvmpulse::hotspot {

// From the samples of a JVM's threads to their Java stacks.
class RunningStacks {
 public:
  // Throws Misread for a JVM that it cannot read.
  RunningStacks(std::shared_ptr<const HotSpotJvm> jvm, std::shared_ptr<const Process> process);

  const HotSpotJvm& jvm() const { return *jvm_; }
  // Before each pass over the threads.
  void begin_round();
  const ThreadIndex::Thread& thread(int tid) { return threads_.find(tid); }

  // Before the rings are drained.
  void begin_batch();
  // A virtual thread's stack ends with its own first frame, not with its carrier's.
  UnwoundSample unwind(int tid, const ThreadSample& sample);

 private:
  void add_frames_in_heap(Address carrier, const ThreadSample& sample, UnwoundSample& unwound);
  bool has_kept_its_oldest_frame(const ThreadSample& sample, const Frame& barrier);

  std::shared_ptr<const HotSpotJvm> jvm_;
  ProcfsThreads kernel_;
  StackTools tools_;
  ThreadIndex threads_;
  SampleUnwinder unwinder_;
  std::optional<std::uint64_t> mounted_thread_;
  UndumpedMemory live_stack_ = UndumpedMemory::allocate(SampleRing::kLargestRecord);
};

}  // namespace jvmpulse::hotspot
