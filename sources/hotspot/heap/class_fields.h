#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

struct DeclaredField {
  // The entries of the constant pool that point to these symbols.
  Address name = 0;
  Address signature = 0;
  std::uint32_t offset = 0;
  bool is_static = false;
};

// HotSpot's list of the fields of a class: rows of 16-bit numbers, or from JDK 21 a stream.
class ClassFields {
 public:
  ClassFields(MemoryReader& memory, const VmTables& tables);

  // Throws unless `klass` is a class indeed.
  std::vector<DeclaredField> declared_by(Address klass) const;
  // The text of a Symbol, cut at 200 bytes.
  std::string symbol(Address address) const;

 private:
  struct Rows {
    std::uint64_t array, count, width, access, name, signature, low_offset, high_offset, tag_bits;
  };
  struct Stream {
    std::uint64_t array;
    std::array<std::uint64_t, 3> flags_with_a_number;
  };

  std::vector<DeclaredField> from_rows(Address klass, Address entries) const;
  std::vector<DeclaredField> from_stream(Address klass, Address entries) const;

  MemoryReader& memory_;
  std::uint64_t constants_, pool_holder_, pool_size_, symbol_length_, symbol_body_, array_length_,
      array_data_;
  std::optional<Rows> rows_;
  std::optional<Stream> stream_;
};

}  // namespace jvmpulse::hotspot
