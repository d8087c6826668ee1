#pragma once

#include <optional>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// ZGC moves objects while the JVM runs, and corrects a reference only when it is next used. Until then a
// table for each emptied page says where its objects went. Places are offsets into the heap.
class ZgcForwarding {
 public:
  // `prefix` begins the names of this ZGC's types. Empty where the tables are laid out in an unknown way.
  static std::optional<ZgcForwarding> find(MemoryReader& memory, const VmTables& tables, char prefix,
                                           bool is_generational);

  // Without generations, all objects count as old.
  enum class Generation { kYoung, kOld };
  // The table of the page in which `offset` lies, or 0 if the generation's last cycle left that page alone.
  Address table_for(Generation generation, Address offset) const;
  // Empty if the table does not list the object: it may be moving just now.
  std::optional<Address> look_up(Address table, Address offset) const;

 private:
  ZgcForwarding(MemoryReader& memory, const VmTables& tables, char prefix, bool is_generational);

  void find_generations(const VmTables& tables, Address heap);

  MemoryReader* memory_;
  std::uint64_t table_size_, page_start_, alignment_shift_, entry_count_;
  unsigned granule_shift_;
  Address young_tables_ = 0, old_tables_ = 0;  // each has a pointer for every granule of the heap
};

}  // namespace jvmpulse::hotspot
