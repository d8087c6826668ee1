#pragma once

#include "sources/hotspot/heap/references.h"
#include "sources/hotspot/trace/class_table.h"

namespace jvmpulse::hotspot::trace {

// What all stages of one trace share.
struct TraceTools {
  TraceTools(const HotSpotJvm& its_jvm, const Memory& its_memory)
      : jvm(its_jvm),
        memory(its_memory),
        structures(memory),
        references(structures, jvm.tables(), jvm.flags()),
        loaded(structures, jvm.tables()),
        classes(structures, jvm, loaded, references.field_size()) {}
  TraceTools(const TraceTools&) = delete;
  TraceTools& operator=(const TraceTools&) = delete;

  // What a field holds. Not for ZGC.
  Address reference_at(const char* field) const {
    if (references.field_size() == sizeof(Address)) return load<Address>(field);
    const auto stored = load<std::uint32_t>(field);
    return stored == 0 ? 0 : references.expand(stored);
  }

  const HotSpotJvm& jvm;
  const Memory& memory;
  MemoryReader structures;  // for all but the heap
  References references;
  LoadedClasses loaded;
  ClassTable classes;
};

}  // namespace jvmpulse::hotspot::trace
