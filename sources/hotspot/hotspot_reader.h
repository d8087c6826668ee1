#pragma once

#include <memory>

#include "sources/hotspot/code/code_heaps.h"
#include "sources/hotspot/heap/jdk_statics.h"
#include "sources/hotspot/threads/thread_watch.h"

namespace jvmpulse::hotspot {

// What a HotSpot JVM's memory says, tick by tick. A part that this JVM lays out in an unknown way is absent,
// and leaves the others be. The memory may be hostile: no content makes this throw, or take long.
class HotSpotReader {
 public:
  using Time = std::chrono::nanoseconds;

  // `library` is where libjvm.so begins.
  static Result<std::unique_ptr<HotSpotReader>> open(const Memory& memory, Address library,
                                                     KernelThreads& kernel,
                                                     std::size_t allowance = MemoryReader::kAllowance);

  HotSpotReading read(Time now);

  // Use open().
  HotSpotReader(const Memory& memory, Address library, KernelThreads& kernel, std::size_t allowance);

 private:
  MemoryReader memory_;
  VmFlags flags_;
  Result<std::unique_ptr<JavaHeap>> heap_;
  Result<std::unique_ptr<ThreadWatch>> threads_;
  Result<std::unique_ptr<JdkStatics>> statics_;
  Result<std::unique_ptr<CodeHeaps>> code_heaps_;
  Time classes_known_since_{};
  Time rests_until_{};
};

}  // namespace jvmpulse::hotspot
