#pragma once

#include <cstring>
#include <optional>

#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

// Where this JVM's objects keep their class, and its arrays their length.
class ObjectHeader {
 public:
  ObjectHeader(MemoryReader& memory, const HotSpotJvm& jvm);

  bool is_compact() const { return class_in_mark_.has_value(); }
  // The bytes that class_in() looks at: 16 at most.
  std::size_t size() const { return is_compact() ? sizeof(Address) : array_length_at_; }
  std::size_t array_length_at() const { return array_length_at_; }

  Address class_in(const char* head) const {
    std::uint64_t stored = 0;
    if (class_in_mark_) {
      std::memcpy(&stored, head, sizeof(stored));
      return class_base_ + (stored >> *class_in_mark_ << class_shift_);
    }
    if (has_compressed_classes_) {
      std::uint32_t narrow = 0;
      std::memcpy(&narrow, head + class_at_, sizeof(narrow));
      return class_base_ + (Address{narrow} << class_shift_);
    }
    std::memcpy(&stored, head + class_at_, sizeof(stored));
    return stored;
  }

 private:
  std::size_t class_at_;
  std::size_t array_length_at_;
  bool has_compressed_classes_;
  Address class_base_ = 0;
  unsigned class_shift_ = 0;
  std::optional<unsigned> class_in_mark_;  // with compact headers, the bit at which it begins
};

}  // namespace jvmpulse::hotspot
