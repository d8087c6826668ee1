#pragma once

#include <map>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// The pieces of code that make up the interpreter. They never change once the JVM has started.
class InterpreterCodelets {
 public:
  static constexpr int kMostCodelets = 2000;

  InterpreterCodelets(MemoryReader& memory, const VmTables& tables);

  // Whether `pc` is in the entry of a method, where fp may still be that of an older frame.
  bool enters_method(Address pc) const { return entry_at(pc) != nullptr; }
  // Whether it is in that of an intrinsic such as Math.log, which makes its calls with no frame of its own.
  bool has_no_frame(Address pc) const { return enters_method(pc) && !entry_at(pc)->builds_frame; }

 private:
  struct Entry {
    Address start = 0;
    bool builds_frame = false;
  };

  const Entry* entry_at(Address pc) const;

  std::map<Address, Entry> entries_;  // by their ends
};

}  // namespace jvmpulse::hotspot
