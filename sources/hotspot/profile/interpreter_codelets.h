#pragma once

#include <map>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// The pieces of code that make up the interpreter. They never change once the JVM has started.
class InterpreterCodelets {
 public:
  static constexpr int kMostCodelets = 2000;

  InterpreterCodelets(MemoryReader& memory, const VmTables& tables);

  // Whether the code at `pc` is building a frame, so that fp may still be that of an older one.
  bool builds_frame(Address pc) const;

 private:
  std::map<Address, Address> entries_;  // the start of each such codelet, by its end
};

}  // namespace jvmpulse::hotspot
