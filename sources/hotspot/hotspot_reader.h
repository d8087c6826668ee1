#pragma once

#include <memory>

#include "sources/hotspot/code/code_heaps.h"
#include "sources/hotspot/heap/jdk_statics.h"
#include "sources/hotspot/heap/netty_memory.h"
#include "sources/hotspot/metered_reader.h"
#include "sources/hotspot/threads/thread_watch.h"
#include "sources/hotspot/threads/virtual_waits.h"

namespace jvmpulse::hotspot {

// What a HotSpot JVM's memory says, tick by tick. A part that this JVM lays out in an unknown way, or that
// takes too many reads, is absent, and leaves the others be. The memory may be hostile: no content makes this
// throw, or take long.
class HotSpotReader {
 public:
  using Time = std::chrono::nanoseconds;

  // Each part gets the `allowance`.
  static Result<std::unique_ptr<HotSpotReader>> open(const std::shared_ptr<const HotSpotJvm>& jvm,
                                                     KernelThreads& kernel,
                                                     std::size_t allowance = MemoryReader::kAllowance);

  HotSpotReading read(Time now);

  // Use open().
  HotSpotReader(std::shared_ptr<const HotSpotJvm> jvm, KernelThreads& kernel, std::size_t allowance);

 private:
  Result<JavaThreads> read_threads(Time now);

  std::shared_ptr<const HotSpotJvm> jvm_;
  MeteredReader<ThreadWatch> threads_;
  MeteredReader<VirtualWaits> virtual_waits_;
  MeteredReader<JdkStatics> statics_;
  MeteredReader<NettyMemory> netty_;
  MeteredReader<CodeHeaps> code_heaps_;
};

}  // namespace jvmpulse::hotspot
