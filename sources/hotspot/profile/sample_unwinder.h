#pragma once

#include "sources/hotspot/profile/interpreter_codelets.h"
#include "sources/hotspot/stacks/frame_walker.h"
#include "sources/linux/perf/sample_ring.h"

// A sample stops a thread at any instruction, where its top frame may be half built, or not Java's at all. So
// the first complete frame is guessed, and the first guess from which FrameWalker reaches the root wins. On
// x86-64 the guesses are, by where the pc lies:
//
//   compiled code    By the instruction: no frame yet, only fp pushed, or a whole frame. Then a whole frame
//                    with one or two more words pushed.
//   the interpreter  The frame at fp, unless that is still being built.
//   anything else    The return address is at sp. Then a chain of frame pointers leads to one: from fp,
//                    or from one that a library has saved.
//
// The last resort is to scan the stack for words that point into the code cache.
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
  static constexpr int kMostGuesses = 128;
  static constexpr int kMostLinks = 1024;
  static constexpr std::size_t kScanInCode = 512;
  static constexpr std::size_t kScanFromLibrary = std::size_t{16} << 10U;

  SampleUnwinder(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code, FrameWalker& walker);

  // Never throws, whatever the sample and the JVM's memory hold. The code map's batch must be later than the
  // sample.
  UnwoundSample unwind(const ThreadSample& sample, Address stack_base);

 private:
  class Search;

  MemoryReader& memory_;
  CodeMap& code_;
  FrameWalker& walker_;
  InterpreterCodelets codelets_;
  Address call_stub_;
};

}  // namespace jvmpulse::hotspot
