#pragma once

#include <optional>

#include "sources/hotspot/heap/class_search.h"
#include "sources/hotspot/heap/last_good.h"

namespace jvmpulse::hotspot {

// Figures that the JDK's own classes keep in static fields.
class JdkStatics {
 public:
  using Time = std::chrono::nanoseconds;

  JdkStatics(MemoryReader& memory, const HotSpotJvm& jvm);

  Result<BufferPools> read_buffers(Time now);
  // Known after read_buffers().
  std::optional<double> processors() const { return processors_; }

 private:
  std::string_view vm_class() const;
  void read_constants();
  std::optional<BufferPool> read_pool(std::string_view name, Field used);
  BufferPools read_pools();

  MemoryReader& memory_;
  JavaHeap heap_;
  ClassSearch classes_;
  std::optional<double> processors_;
  std::optional<double> direct_limit_;
  Trail trail_;
  LastGood<BufferPools> last_;
};

}  // namespace jvmpulse::hotspot
