#include "sources/hotspot/heap/object_header.h"

namespace jvmpulse::hotspot {

ObjectHeader::ObjectHeader(MemoryReader& memory, const HotSpotJvm& jvm)
    : class_at_(jvm.tables().field({"oopDesc::_compressed_klass", "oopDesc::_metadata._klass",
                                    "oopDesc::_metadata._compressed_klass"})),
      array_length_at_(class_at_ + sizeof(Address)),
      // From JDK 27 there is no other kind, and so no flag.
      has_compressed_classes_(jvm.flags().is_on("UseCompressedClassPointers") ||
                              jvm.tables().find({"oopDesc::_compressed_klass"})) {
  const VmTables& tables = jvm.tables();
  expect(class_at_ <= sizeof(Address), "an object's class lies beyond its header", Reason::kUnknownVmLayout);
  if (has_compressed_classes_) {
    class_base_ = memory.pointer(
        tables.field({"CompressedKlassPointers::_base", "CompressedKlassPointers::_narrow_klass._base",
                      "Universe::_narrow_klass._base"}));
    class_shift_ = memory.get<unsigned>(tables.field({"CompressedKlassPointers::_shift",
                                                      "CompressedKlassPointers::_narrow_klass._shift",
                                                      "Universe::_narrow_klass._shift"})) %
                   32;
    array_length_at_ = class_at_ + sizeof(std::uint32_t);
  }
  if (jvm.flags().is_on("UseCompactObjectHeaders")) {
    class_in_mark_ = static_cast<unsigned>(tables.constant({"markWord::klass_shift"}) % 64);
    array_length_at_ = class_at_;
  }
}

}  // namespace jvmpulse::hotspot
