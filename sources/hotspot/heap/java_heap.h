#pragma once

#include "sources/hotspot/heap/java_classes.h"
#include "sources/hotspot/heap/object_header.h"
#include "sources/hotspot/heap/references.h"

namespace jvmpulse::hotspot {

struct JavaObject {
  Reference at;  // doubtful if any reference on the way to it was
  std::shared_ptr<const JavaClass> type;
  std::string head;  // its first bytes, which spare a read for most fields
};

// The objects of a running JVM. Each is checked to have a class, and each field to have the expected type.
class JavaHeap {
 public:
  static constexpr std::size_t kLongestString = 128;

  JavaHeap(MemoryReader& memory, const HotSpotJvm& jvm);

  References& references() { return references_; }
  JavaClasses& classes() { return classes_; }

  // Throws for null.
  JavaObject object(Reference reference);
  // The object that a word of the JVM's own structures refers to.
  JavaObject root(Address slot) { return object(references_.from_root(memory_.pointer(slot))); }
  Reference reference(const JavaObject& object, Field field);
  JavaObject child(const JavaObject& object, Field field) { return this->object(reference(object, field)); }
  // Empty for null. Throws if ZGC leaves a doubt.
  std::optional<JavaObject> sure_child(const JavaObject& object, Field field) {
    return sure_object(reference(object, field));
  }
  std::optional<JavaObject> sure_object(Reference reference);
  std::size_t length_of(const JavaObject& array) {
    return get<std::uint32_t>(array, header_.array_length_at());
  }
  // Up to `count` of an array's references, from `first` on.
  std::vector<Reference> elements(const JavaObject& array, std::size_t first, std::size_t count);
  // A primitive, or the value of an AtomicInteger or AtomicLong, which must not be in doubt.
  std::int64_t number(const JavaObject& object, Field field);
  // As printable UTF-8, cut at kLongestString bytes. `string` becomes doubtful if its characters are.
  std::string text(JavaObject& string);
  // The class that a java.lang.Class stands for.
  Address mirrored_by(const JavaObject& mirror) {
    return memory_.pointer(mirror.at.address + mirrored_class_);
  }

 private:
  template <typename T>
  T get(const JavaObject& object, std::uint64_t offset) {
    return offset + sizeof(T) <= object.head.size() ? value_at<T>(object.head, offset)
                                                    : memory_.get<T>(object.at.address + offset);
  }
  JavaObject object_at(Reference reference);
  std::string head_of(Address address);

  MemoryReader& memory_;
  References references_;
  JavaClasses classes_;
  ObjectHeader header_;
  std::uint64_t mirrored_class_;
  std::optional<std::uint64_t> forwarded_;  // under Shenandoah, the mark of an object that has a newer copy
};

}  // namespace jvmpulse::hotspot
