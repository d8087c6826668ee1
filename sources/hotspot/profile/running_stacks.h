#pragma once

#include <memory>

#include "sources/hotspot/profile/sample_unwinder.h"
#include "sources/hotspot/profile/thread_index.h"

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
  std::shared_ptr<const HotSpotJvm> jvm_;
  ProcfsThreads kernel_;
  MemoryReader memory_;
  JavaHeap heap_;
  ThreadIndex threads_;
  CodeMap code_;
  FrameWalker walker_;
  SampleUnwinder unwinder_;
};

}  // namespace jvmpulse::hotspot
