#pragma once

#include <map>
#include <vector>

#include "sources/hotspot/trace/holders.h"

namespace jvmpulse::hotspot::trace {

// The loaders of each class, without holders.
std::vector<LoaderUse> summarise_loaders(const TraceTools& tools);
// The classes of a heap that cannot be traced.
std::vector<ClassUse> summarise_census(const ClassNames& names, const Census& census);

// Turns a finished trace into names and numbers.
class TraceSummary {
 public:
  TraceSummary(TraceTools& tools, const TracedPaths& paths, const Estimates& estimates);

  // True once it is ready.
  bool prepare_more() { return holders_.assign_more(); }
  HeapTrace finish();

 private:
  // By node.
  using Weights = std::map<Index, double>;
  struct NativeOwner {
    double objects = 0, native_bytes = 0;
    Weights weights;
    bool has_bytes = false;
  };

  std::map<Index, NativeOwner> find_native_owners() const;
  std::map<Index, Weights> find_loaders() const;
  std::vector<Index> wanted_nodes() const;
  std::vector<NativeOwnerUse> native_owners();
  std::vector<LoaderUse> loaders();

  TraceTools& tools_;
  const TracedPaths& paths_;
  const Estimates& estimates_;
  // Both by the name of a class.
  std::map<Index, NativeOwner> native_owners_;
  std::map<Index, Weights> loaders_;
  Holders holders_;
};

}  // namespace jvmpulse::hotspot::trace
