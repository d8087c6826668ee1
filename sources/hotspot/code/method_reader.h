#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sources/hotspot/code/known_code.h"
#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// As Java spells it, and without the address of a hidden class.
std::string class_name_of(std::string_view symbol);

// Reads the names and the line table of HotSpot's Method.
class MethodReader {
 public:
  static constexpr std::size_t kLongestName = 512;

  MethodReader(MemoryReader& memory, const VmTables& tables);

  // Throws unless `address` leads to a class that is one indeed.
  Method read(Address address) const;
  // A class can be unloaded, and another of the same shape take its place. So every byte is compared again,
  // which takes one system call.
  bool still_holds(const Method& method) const;
  // False also for one that an agent has replaced.
  bool is_listed_by_its_class(Address address, const Method& method) const;

 private:
  class Sources;

  std::string pool_symbol(Sources& sources, Address pool, std::uint16_t index) const;
  std::string symbol(Sources& sources, Address address) const;
  std::vector<Method::Line> lines_in(std::string_view table) const;

  MemoryReader& memory_;
  std::uint32_t bias_;
  std::uint64_t const_method_, access_;
  std::uint64_t header_size_, constants_, words_, flags_, code_size_, name_index_;
  std::uint64_t pool_size_, pool_holder_, class_pool_, class_name_, class_methods_, source_index_;
  bool pool_has_source_index_;
  std::uint64_t symbol_length_, symbol_body_;
};

}  // namespace jvmpulse::hotspot
