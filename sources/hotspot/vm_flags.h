#pragma once

#include "sources/hotspot/hotspot_reading.h"
#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// The flags of a closed list.
struct FlagTable {
  std::optional<Address> address_of(MemoryReader& memory, std::string_view name) const {
    const auto found = pointers.find(name);
    return found == pointers.end() ? std::nullopt : std::optional(memory.pointer(found->second));
  }

  VmFlags values;                                // of those that keep the value with which the JVM started
  std::map<std::string_view, Address> pointers;  // to the others, which are followed on demand
};

// Only switches and numbers are read: a flag's text may hold a secret.
FlagTable read_flags(MemoryReader& memory, const VmTables& tables);

}  // namespace jvmpulse::hotspot
