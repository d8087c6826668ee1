#pragma once

#include "sources/hotspot/profile/interpreter_codelets.h"
#include "sources/hotspot/stacks/frame_walker.h"
#include "sources/linux/perf/sample_ring.h"

// A sample stops a thread at any instruction, where its top frame may be half built, or not Java's at all. So
// the first complete frame is guessed, and the first guess from which FrameWalker reaches the root wins.
// search_x86_64.cpp and search_aarch64.cpp have the guesses. The last resort of both is to scan the stack for
// words that point into the code cache.
//
// To reach the root proves the outer frames, but not the top: a stack is full of stale return addresses. So
// the order matters, and the first return address is checked against the call before it.

namespace jvmpulse::hotspot {

struct UnwoundSample {
  enum class End {
    kRoot,
    kBarrier,       // the outer frames of this virtual thread lay in the heap
    kCut,           // they lay beyond the copy
    kNoJavaFrames,  // as in a thread that is starting
    kUnverified,
  };

  End end = End::kUnverified;
  JavaStack stack;  // empty for the last two
  Frame barrier;    // where the walk ended, for kBarrier
};

class SampleUnwinder {
 public:
  struct Tools {
    MemoryReader& memory;
    CodeMap& code;
    FrameWalker& walker;
    InterpreterCodelets codelets;
    Address call_stub;  // where a call from the VM into Java returns
  };

  SampleUnwinder(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code, FrameWalker& walker);

  // Never throws, whatever the sample and the JVM's memory hold. The code map's batch must be later than the
  // sample.
  UnwoundSample unwind(const ThreadSample& sample, Address stack_base);

 private:
  Tools tools_;
};

}  // namespace jvmpulse::hotspot
