#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sources/hotspot/heap/class_fields.h"
#include "sources/hotspot/heap/object_header.h"
#include "sources/hotspot/trace/class_names.h"
#include "sources/hotspot/trace/loaded_classes.h"

namespace jvmpulse::hotspot::trace {

// What a trace must know of a class: the size of its objects, and where their references lie.
struct ObjectType {
  // A subclass has the kind of its superclass. The comments name `fields`.
  enum class Kind : std::uint8_t {
    kPlain,
    kValueArray,
    kReferenceArray,
    kMirror,  // java.lang.Class
    kLoader,
    kThread,            // eetop
    kThreadLocal,       // threadLocalHashCode
    kThreadLocalEntry,  // referent, value
    kSoftReference,     // referent
    kDirectBuffer,      // capacity, att, fd
    kStackChunk,        // size
    kQueueNode,         // of java.util.concurrent: it links to itself once it is taken
  };

  bool is_array() const { return kind == Kind::kValueArray || kind == Kind::kReferenceArray; }

  Address klass;
  Index name;
  Index super;              // in the ClassTable, or kNoIndex
  Index native_owner;       // the name of the class by which it stands for native memory, or kNoIndex
  Index loader;             // in LoadedClasses; kNoIndex if the class is newer than that list
  std::uint32_t size;       // of an instance, or of an array's header
  std::uint32_t read_size;  // how much of an object has all that is looked at
  Index first_reference;
  std::uint16_t reference_count;
  std::array<std::uint16_t, 3> fields;
  Kind kind;
  std::uint8_t element_shift;
  bool is_service;  // an executor or a cache, to which frameworks keep references beside its real owner's
};

struct FieldName {
  std::string declared_by;
  std::string name;
};

// Describes classes as their objects are met.
class ClassTable {
 public:
  static constexpr Index kMostTypes = 100'000;

  ClassTable(MemoryReader& memory, const HotSpotJvm& jvm, const LoadedClasses& loaded,
             std::size_t reference_size);

  // Null unless `klass` is a class. One that was loaded after the list was read is looked for only if
  // `is_trusted`: a word of a stack may lead anywhere.
  const ObjectType* find(Address klass, bool is_trusted) {
    const Index index = by_address_.find(klass);
    return index != kNoIndex ? &types_[index] : describe(klass, is_trusted, 0);
  }
  const ObjectType& operator[](Index index) const { return types_[index]; }
  Index index_of(const ObjectType& type) const { return static_cast<Index>(&type - types_.begin()); }
  const ObjectHeader& header() const { return header_; }
  const ClassNames& names() const { return names_; }

  // The offsets of the strong references of an instance, and of a SoftReference's referent.
  std::span<const std::uint16_t> references_of(const ObjectType& type) const {
    return {references_.begin() + type.first_reference, type.reference_count};
  }
  // `object` has the type's read_size. 0 if the size cannot be one.
  std::uint64_t size_of(const ObjectType& type, const char* object) const;
  std::uint32_t length_of(const char* array) const {
    return load<std::uint32_t>(array + header_.array_length_at());
  }
  // Of a java.lang.Class: the class that it stands for, and how many static references follow its own fields.
  Address mirrored_by(const char* mirror) const { return load<Address>(mirror + mirrored_at_); }
  std::uint32_t static_references_of(const char* mirror) const {
    return load<std::uint32_t>(mirror + static_count_at_);
  }

  // Empty for a field that the JVM has added, or if the class is gone.
  std::optional<FieldName> field_at(const ObjectType& type, std::uint32_t offset, bool is_static);

 private:
  const ObjectType* describe(Address klass, bool is_trusted, int depth);
  void describe_instance(ObjectType& type, std::string_view klass, int depth);
  void add_references(ObjectType& type, std::string_view klass);
  void recognise(ObjectType& type);
  std::uint16_t offset_of(Address klass, std::string_view field) const;

  MemoryReader& memory_;
  const LoadedClasses& loaded_;
  ClassFields fields_;
  ObjectHeader header_;
  std::size_t reference_size_;
  std::uint64_t alignment_ = 8;
  std::uint64_t name_, super_, layout_, vtable_length_, itable_length_, map_count_, instance_klass_size_,
      constants_, pool_holder_;
  std::uint32_t mirrored_at_, mirror_size_at_, static_count_at_;

  ClassNames names_;
  ScratchList<ObjectType> types_{kMostTypes};
  ScratchList<std::uint16_t> references_{8 * kMostTypes};
  IndexMap by_address_{kMostTypes};
};

}  // namespace jvmpulse::hotspot::trace
