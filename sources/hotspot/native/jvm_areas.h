#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "sources/hotspot/native/address_space.h"
#include "sources/hotspot/vm_tables.h"

// Where HotSpot keeps its own memory. All of these throw Misread.
namespace jvmpulse::hotspot {

AddressRange reserved_heap(MemoryReader& memory, const VmTables& tables);
void claim_code_cache(MemoryReader& memory, const VmTables& tables, AddressSpace& space);
void claim_java_stacks(MemoryReader& memory, const VmTables& tables, AddressSpace& space);

// The tables do not say where the metaspace lies, so it is found by the classes and constant pools in it.
class MetaspaceSearch {
 public:
  // What only further classes would show stays unclaimed.
  static constexpr std::size_t kMostReads = 300'000;

  MetaspaceSearch(MemoryReader& memory, const VmTables& tables, AddressSpace& space);

  // Looks at a few more classes. True once it has seen all.
  bool advance();
  bool has_metadata(AddressRange range) const;
  void claim();

 private:
  void follow_loader();
  void follow_classes();

  MemoryReader& memory_;
  AddressSpace& space_;
  std::uint64_t layout_, constants_, next_class_ = 0;
  std::optional<std::uint64_t> subclasses_;  // JDK 8 has only the tree of subclasses
  std::uint64_t next_loader_ = 0, loader_classes_ = 0;
  Address loader_ = 0;
  std::vector<Address> waiting_;  // classes
  std::set<Address> granules_;    // that hold metadata
  std::size_t reads_ = 0;
};

}  // namespace jvmpulse::hotspot
