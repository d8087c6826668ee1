#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot {

// What HotSpot publishes for debuggers: where the fields of its own C++ types lie, the types' sizes, and its
// constants. Every offset comes from here, and none from the JVM's version.
//
// Fields move between types from release to release, so a lookup takes all the names that one has had.
class VmTables {
 public:
  using Names = std::initializer_list<std::string_view>;

  static VmTables read(MemoryReader& memory, Address library);

  // By "Type::field": its offset, or its address if it is static.
  std::optional<std::uint64_t> find(Names names) const { return first_of(fields_, names); }
  std::optional<std::uint64_t> find_constant(Names names) const { return first_of(constants_, names); }
  std::optional<std::uint64_t> find_size(Names names) const { return first_of(sizes_, names); }
  // The declared type of a field; empty if unknown.
  std::string_view type_of(std::string_view field) const;

  // These throw if the JVM has none of the names.
  std::uint64_t field(Names names) const { return required(fields_, names); }
  std::uint64_t constant(Names names) const { return required(constants_, names); }
  std::uint64_t size_of(Names names) const { return required(sizes_, names); }

 private:
  using Numbers = std::map<std::string, std::uint64_t, std::less<>>;

  static std::optional<std::uint64_t> first_of(const Numbers& numbers, Names names);
  static std::uint64_t required(const Numbers& numbers, Names names);

  Numbers fields_;
  Numbers sizes_;
  Numbers constants_;
  std::map<std::string, std::string, std::less<>> field_types_;
};

}  // namespace jvmpulse::hotspot
