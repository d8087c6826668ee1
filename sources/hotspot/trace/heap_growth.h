#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {

// In each of these, `now` is as the later trace has it, and the numbers are what it has gained.

// Its path and elements are those of a branch, if that is where most of the growth is.
struct HolderGrowth {
  HeapHolder now;
  double bytes = 0;
  double elements = 0;
};

struct ClassGrowth {
  ClassUse now;
  double bytes = 0;
  double objects = 0;
};

struct LoaderGrowth {
  LoaderUse now;
  double loaders = 0;
  double classes = 0;
};

struct NativeOwnerGrowth {
  NativeOwnerUse now;
  double objects = 0;
  std::optional<double> native_bytes;
};

// Each list has only what grew, and most growth first.
struct HeapGrowth {
  std::chrono::nanoseconds elapsed{};
  std::optional<double>
      bytes;  // reachable ones; below 0 if they fell, and empty unless both traces have them
  std::vector<HolderGrowth> holders;
  std::vector<ClassGrowth> classes;
  std::vector<LoaderGrowth> loaders;             // by classes
  std::vector<NativeOwnerGrowth> native_owners;  // by native bytes, then by objects
};

// What grew between two traces of one JVM. What `earlier` left out of a full list is taken to have been as
// large as that list's smallest entry, so to enter a list is not yet growth.
HeapGrowth growth_between(const HeapTrace& earlier, const HeapTrace& later);

}  // namespace jvmpulse
