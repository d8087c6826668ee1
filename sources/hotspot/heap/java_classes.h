#pragma once

#include <memory>
#include <string>

#include "sources/hotspot/heap/class_fields.h"
#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

// Reads classes by the address of HotSpot's Klass, through the cache that all readers share.
class JavaClasses {
 public:
  JavaClasses(MemoryReader& memory, const HotSpotJvm& jvm);

  std::shared_ptr<const JavaClass> at(Address klass, int depth = 0);
  // Where a class keeps its static fields, which lie in its mirror.
  JavaClass statics_of(Address klass);
  // With slashes, as the JVM spells it.
  std::string name_of(Address klass) { return symbol(memory_.pointer(klass + name_)); }
  std::string symbol(Address address) const { return fields_.symbol(address); }

 private:
  void add_fields(JavaClass& type, bool statics);

  MemoryReader& memory_;
  ClassCache& cache_;
  ClassFields fields_;
  std::uint64_t name_, super_, layout_, header_shift_, header_mask_;
};

}  // namespace jvmpulse::hotspot
