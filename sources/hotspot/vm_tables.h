#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot/memory/memory_reader.h"
#include "sources/hotspot/table_pool.h"

namespace jvmpulse::hotspot {

// What HotSpot publishes for debuggers: where the fields of its own C++ types lie, the types' sizes, and its
// constants. Every offset comes from here, and none from the JVM's version.
//
// Fields move between types from release to release, so a lookup takes all the names that one has had.
class VmTables {
 public:
  using Names = std::initializer_list<std::string_view>;

  static VmTables read(MemoryReader& memory, Address library, TablePool& pool);

  // By "Type::field": its offset, or its address if it is static.
  std::optional<std::uint64_t> find(Names names) const;
  std::optional<std::uint64_t> find_constant(Names names) const { return first_of(constants_, names); }
  std::optional<std::uint64_t> find_size(Names names) const { return first_of(sizes_, names); }
  bool is_declared_as(std::string_view field, std::string_view type) const;

  // These throw if the JVM has none of the names.
  std::uint64_t field(Names names) const { return required(find(names), names); }
  std::uint64_t constant(Names names) const { return required(find_constant(names), names); }
  std::uint64_t size_of(Names names) const { return required(find_size(names), names); }

 private:
  using Numbers = std::shared_ptr<const VmTable>;

  static std::optional<std::uint64_t> first_of(const Numbers& numbers, Names names);
  static std::uint64_t required(std::optional<std::uint64_t> found, Names names);

  Numbers offsets_;
  Numbers addresses_;
  Numbers sizes_;
  Numbers constants_;
  Numbers field_types_;
};

}  // namespace jvmpulse::hotspot
