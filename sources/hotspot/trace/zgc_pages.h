#pragma once

#include <vector>

#include "sources/hotspot/trace/heap_spaces.h"

namespace jvmpulse::hotspot::trace {

// ZGC's pages, by their offsets in the heap.
struct ZgcPages {
  // Throws kHeapNotTraceable where the JVM does not describe them, as JDK 11 does not.
  static ZgcPages read(MemoryReader& memory, const HotSpotJvm& jvm);

  std::vector<Space> spaces;
  // The addresses at which offset 0 is mapped. Without generations there are three.
  std::vector<Address> views;
};

}  // namespace jvmpulse::hotspot::trace
