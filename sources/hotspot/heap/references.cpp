#include "sources/hotspot/heap/references.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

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
    find_colours(tables, tables.find({"ZGlobalsForVMStructs::_ZPointerLoadShift"}) &&
                             flags.number("ZGenerational") != 0);
  }
}

void References::find_colours(const VmTables& tables, bool is_generational) {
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
  if (is_generational) shift_ = memory_.get<unsigned>(global("PointerLoadShift")) % 64;
  forwarding_ = ZgcForwarding::find(memory_, tables, z, is_generational);
  if (!forwarding_) return;
  offset_mask_ = memory_.pointer(global("AddressOffsetMask"));
  if (!is_generational) stale_colours_at_ = global("AddressWeakBadMask");
}

References::Epoch References::read_epoch() {
  const std::string counters = memory_.bytes(counters_.address, counters_.size);
  return {value_at<std::uint32_t>(counters, collections_at_),
          value_at<std::uint8_t>(counters, in_pause_at_) != 0,
          good_colours_at_ != 0 ? memory_.pointer(good_colours_at_) : 0};
}

bool References::begin() {
  const Epoch before = std::exchange(epoch_, read_epoch());
  // One read has no order within it, and may pair a new pause's count with the flag from before that pause.
  if (!epoch_.in_pause && epoch_ != before && read_epoch() != epoch_) epoch_.in_pause = true;
  return !epoch_.in_pause;
}

void References::expect_undisturbed() {
  expect(!epoch_.in_pause && read_epoch() == epoch_, "a collection is under way", Reason::kObjectsMoving);
}

Problem References::explain(const Problem& misread) {
  if (misread.reason != Reason::kReadError) return misread;
  const auto undisturbed = attempt([&] {
    expect_undisturbed();
    return true;
  });
  return undisturbed ? Problem{Reason::kUnknownVmLayout, misread.detail} : undisturbed.problem();
}

Reference References::from_field(std::uint64_t stored) {
  if (!is_compressed_ || stored == 0) return from_root(stored);
  return {expand(static_cast<std::uint32_t>(stored))};
}

Reference References::from_root(std::uint64_t stored) {
  if (colours_ == 0 || stored == 0) return {stored};
  if (is_generational_) return from_generational(stored);
  const Address address = (stored & ~colours_) | epoch_.good_colours;
  if ((stored & colours_ & ~epoch_.good_colours) == 0) return {address};
  if (!forwarding_) return {address, true, true};
  // One that was corrected after the last move has an old colour while the next cycle marks.
  if ((stored & memory_.pointer(stale_colours_at_)) == 0) return {address};
  return forwarded(address, forwarding_->table_for(ZgcForwarding::Generation::kOld, address & offset_mask_));
}

// A reference has one of four colours. The low bit of the colour's number flips when young objects begin to
// move, and the high bit when old ones do.
Reference References::from_generational(std::uint64_t stored) {
  using Generation = ZgcForwarding::Generation;
  // A reference with both of these is known to lead to an old object.
  constexpr std::uint64_t kRememberedBits = 0x30;
  // On x86 a colour is a bit that is set, and the address begins right above it. Elsewhere it is one that is
  // not.
  const bool is_x86 = std::has_single_bit(epoch_.good_colours);
  const auto bit_of = [&](std::uint64_t bits) {
    return std::countr_zero((is_x86 ? bits : ~bits) & colours_);
  };
  const Address address = stored >> (is_x86 ? static_cast<unsigned>(bit_of(stored) + 1) % 64 : shift_);
  if (address == 0 || (stored & colours_ & ~epoch_.good_colours) == 0) return {address};
  if (!forwarding_) return {address, true, true};

  const int lowest = std::countr_zero(colours_);
  const int flipped = (bit_of(stored) - lowest) ^ (bit_of(epoch_.good_colours) - lowest);
  const bool missed_young = flipped % 2 != 0;
  const bool missed_old = flipped / 2 != 0;
  Address table = 0;
  if (missed_young && !(missed_old && (stored & kRememberedBits) == kRememberedBits)) {
    table = forwarding_->table_for(Generation::kYoung, address & offset_mask_);
  }
  if (missed_old && table == 0) table = forwarding_->table_for(Generation::kOld, address & offset_mask_);
  return forwarded(address, table);
}

Reference References::forwarded(Address address, Address table) {
  if (table == 0) return {address, true};
  const auto offset = forwarding_->look_up(table, address & offset_mask_);
  if (!offset) return {address, true, true};
  return {(address & ~offset_mask_) | *offset, true};
}

}  // namespace jvmpulse::hotspot
