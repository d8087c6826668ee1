#include "sources/hotspot/heap/zgc_forwarding.h"

#include <bit>

namespace jvmpulse::hotspot {
namespace {

// An entry has, from its lowest bit: 1 bit that is set if it is in use, 45 bits of the new offset, and 18 of
// the object's old place in its page, in units of the alignment. The tables do not say so.
constexpr unsigned kNewOffsetBits = 45;
constexpr std::size_t kMostForwardingProbes = 256;

// Thomas Wang's hash of 32 bits, which gives the first slot to try.
std::uint32_t first_slot_of(std::uint32_t key) {
  key = ~key + (key << 15U);
  key ^= key >> 12U;
  key *= 5;
  key ^= key >> 4U;
  key *= 2057;
  return key ^ (key >> 16U);
}

}  // namespace

std::optional<ZgcForwarding> ZgcForwarding::find(MemoryReader& memory, const VmTables& tables, char prefix,
                                                 bool is_generational) {
  return attempt([&] { return ZgcForwarding(memory, tables, prefix, is_generational); }).optional();
}

ZgcForwarding::ZgcForwarding(MemoryReader& memory, const VmTables& tables, char prefix, bool is_generational)
    : memory_(&memory) {
  const auto named = [&](std::string_view name) { return prefix + std::string(name); };
  const auto field = [&](std::string_view name) { return tables.field({named(name)}); };
  table_size_ = tables.size_of({named("Forwarding")});
  page_start_ = field("Forwarding::_virtual") + field("VirtualMemory::_start");
  alignment_shift_ = field("Forwarding::_object_alignment_shift");
  entry_count_ = field("Forwarding::_entries") + field("AttachedArrayForForwarding::_length");
  granule_shift_ = static_cast<unsigned>(tables.constant({named("GranuleSizeShift")}) % 64);
  const Address heap =
      memory.pointer(tables.field({"Universe::_collectedHeap"})) + field("CollectedHeap::_heap");
  if (is_generational) {
    find_generations(tables, heap);
  } else {
    old_tables_ = memory.pointer(heap + field("Heap::_forwarding_table") + field("ForwardingTable::_map") +
                                 field("GranuleMapForForwarding::_map"));
  }
}

// The generations lie within the heap's structure, but are not listed. Each is known by these words in a row:
// its number, pointers to the heap's page allocator and page table, and its forwarding table.
void ZgcForwarding::find_generations(const VmTables& tables, Address heap) {
  constexpr std::size_t kWord = sizeof(Address);
  const Address allocator = heap + tables.field({"ZHeap::_page_allocator"});
  const Address pages = heap + tables.field({"ZHeap::_page_table"});
  const auto map =
      tables.field({"ZForwardingTable::_map"}) + tables.field({"ZGranuleMapForForwarding::_map"});
  const std::string bytes = memory_->bytes(heap, tables.size_of({"ZHeap"}));
  int found = 0;
  for (std::size_t at = 0; at + 3 * kWord <= bytes.size(); at += kWord) {
    if (value_at<Address>(bytes, at + kWord) != allocator ||
        value_at<Address>(bytes, at + 2 * kWord) != pages) {
      continue;
    }
    (value_at<std::uint8_t>(bytes, at) == 0 ? young_tables_ : old_tables_) =
        value_at<Address>(bytes, at + 3 * kWord + map);
    ++found;
  }
  expect(found == 2 && young_tables_ != 0 && old_tables_ != 0, "ZGC's generations were not found");
}

Address ZgcForwarding::table_for(Generation generation, Address offset) const {
  const Address tables = generation == Generation::kYoung ? young_tables_ : old_tables_;
  return memory_->pointer(tables + (offset >> granule_shift_) * sizeof(Address));
}

std::optional<Address> ZgcForwarding::look_up(Address table, Address offset) const {
  const std::string head = memory_->bytes(table, table_size_);
  const std::uint64_t place =
      (offset - value_at<Address>(head, page_start_)) >> value_at<std::uint32_t>(head, alignment_shift_) % 64;
  const auto count = value_at<std::uint64_t>(head, entry_count_);
  if (!std::has_single_bit(count)) return std::nullopt;
  const std::uint64_t first = first_slot_of(static_cast<std::uint32_t>(place));
  for (std::uint64_t probe = 0; probe < kMostForwardingProbes; ++probe) {
    const std::uint64_t entry =
        memory_->pointer(table + table_size_ + (first + probe) % count * sizeof(entry));
    if (entry % 2 == 0) break;
    if (entry >> (kNewOffsetBits + 1) == place) return (entry >> 1U) % (std::uint64_t{1} << kNewOffsetBits);
  }
  return std::nullopt;
}

}  // namespace jvmpulse::hotspot
