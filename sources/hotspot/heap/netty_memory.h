#pragma once

#include "base/backoff.h"
#include "sources/hotspot/heap/class_search.h"
#include "sources/hotspot/heap/last_good.h"

namespace jvmpulse::hotspot {

// Netty mostly takes direct memory past the JDK's counters, and keeps a counter and a limit of its own. So
// does each shaded copy of it.
class NettyMemory {
 public:
  using Time = std::chrono::nanoseconds;

  NettyMemory(MemoryReader& memory, const HotSpotJvm& jvm);

  // Of the copy that is nearest to its limit. Empty if none counts any memory of its own.
  Result<std::optional<NettyPool>> read(Time now);

 private:
  std::optional<NettyPool> read_copy(const JavaObject& statics);
  std::optional<NettyPool> read_fullest();

  MemoryReader& memory_;
  JavaHeap heap_;
  ClassSearch classes_;
  Backoff search_;
  bool is_searching_ = false;
  std::optional<Problem> unsearched_ = Problem{Reason::kFirstSample, "the JVM's classes are being searched"};
  Trail trail_;
  LastGood<std::optional<NettyPool>> last_;
};

}  // namespace jvmpulse::hotspot
