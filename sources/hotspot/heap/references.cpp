#include "sources/hotspot/heap/references.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace jvmpulse::hotspot {

References::References(MemoryReader& memory, const VmTables& tables, const VmFlags& flags)
    : memory_(memory), is_compressed_(flags.is_on("UseCompressedOops")) {
  const Address heap = memory.pointer(tables.field({"Universe::_collectedHeap"}));
  const auto collections = tables.field({"CollectedHeap::_total_collections"});
  const auto in_pause = tables.field({"CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active"});
  const auto first = std::min(collections, in_pause);
  counters_ = {heap + first, std::max(collections, in_pause) + sizeof(std::uint32_t) - first};
  collections_at_ = collections - first;
  in_pause_at_ = in_pause - first;

  if (is_compressed_) {
    base_ = memory.pointer(tables.field(
        {"CompressedOops::_base", "CompressedOops::_narrow_oop._base", "Universe::_narrow_oop._base"}));
    shift_ =
        memory.get<unsigned>(tables.field({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift",
                                           "Universe::_narrow_oop._shift"})) %
        32;
  }
  if (flags.is_on("UseZGC")) {
    find_colours(
        tables, heap,
        tables.find({"ZGlobalsForVMStructs::_ZPointerLoadShift"}) && flags.number("ZGenerational") != 0);
  }
}

void References::find_colours(const VmTables& tables, Address heap, bool is_generational) {
  is_generational_ = is_generational;
  // Where a JDK has both kinds of ZGC, the older one's names begin with an X.
  const char z = !is_generational && tables.find({"XGlobalsForVMStructs::_instance_p"}) ? 'X' : 'Z';
  const Address globals =
      memory_.pointer(tables.field({fmt::format("{}GlobalsForVMStructs::_instance_p", z)}));
  const auto global = [&](std::string_view name) {
    return memory_.pointer(globals + tables.field({fmt::format("{0}GlobalsForVMStructs::_{0}{1}", z, name)}));
  };
  good_colours_at_ = global(is_generational ? "PointerLoadGoodMask" : "AddressGoodMask");
  const Address bad_colours_at = global(is_generational ? "PointerLoadBadMask" : "AddressBadMask");
  const std::uint64_t good = memory_.pointer(good_colours_at_);
  const std::uint64_t bad = memory_.pointer(bad_colours_at);
  expect(good != 0 && (good & bad) == 0 && memory_.pointer(good_colours_at_) == good,
         "ZGC changed its colours as they were read", Reason::kObjectsMoving);
  colours_ = good | bad;
  if (is_generational) {
    shift_ = memory_.get<unsigned>(global("PointerLoadShift")) % 64;
  } else if (const auto table = tables.find({fmt::format("{}Heap::_forwarding_table", z)})) {
    forwardings_ = memory_.pointer(heap + tables.field({fmt::format("{}CollectedHeap::_heap", z)}) + *table +
                                   tables.field({fmt::format("{}ForwardingTable::_map", z)}) +
                                   tables.field({fmt::format("{}GranuleMapForForwarding::_map", z)}));
    granule_shift_ = static_cast<unsigned>(tables.constant({fmt::format("{}GranuleSizeShift", z)}) % 64);
  }
}

References::Epoch References::read_epoch() {
  const std::string counters = memory_.bytes(counters_.address, counters_.size);
  return {value_at<std::uint32_t>(counters, collections_at_),
          value_at<std::uint8_t>(counters, in_pause_at_) != 0,
          good_colours_at_ != 0 ? memory_.pointer(good_colours_at_) : 0};
}

bool References::begin() {
  epoch_ = read_epoch();
  return !epoch_.in_pause;
}

void References::expect_undisturbed() {
  expect(!epoch_.in_pause && read_epoch() == epoch_, "a collection is under way", Reason::kObjectsMoving);
}

Reference References::from_field(std::uint64_t stored) {
  if (!is_compressed_ || stored == 0) return from_root(stored);
  return {base_ + (stored << shift_)};
}

Reference References::from_root(std::uint64_t stored) {
  if (colours_ == 0 || stored == 0) return {stored};
  const std::uint64_t colour = stored & colours_;
  const bool is_unused = (colour & ~epoch_.good_colours) != 0;
  if (!is_generational_) {
    const Address offset = stored & ~colours_;
    return {offset | epoch_.good_colours, is_unused, is_unused && may_have_moved(offset)};
  }
  // On x86 one colour is good, and the address begins right above a reference's own.
  const unsigned shift = std::has_single_bit(epoch_.good_colours)
                             ? static_cast<unsigned>(std::countr_zero(colour) + 1) % 64
                             : shift_;
  return {stored >> shift, is_unused, is_unused};
}

// Only the older ZGC tells which pages it has emptied.
bool References::may_have_moved(Address offset) {
  return forwardings_ == 0 ||
         memory_.pointer(forwardings_ + (offset >> granule_shift_) * sizeof(Address)) != 0;
}

}  // namespace jvmpulse::hotspot
