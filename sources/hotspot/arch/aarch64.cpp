#include <bit>

#include "sources/hotspot/arch/cpu.h"

namespace jvmpulse::hotspot {
namespace {

// ldr x8, [x28, #offset]; mov sp, x8
std::optional<std::uint64_t> entry_loaded_on_aarch64(std::string_view code) {
  constexpr std::uint32_t kLoad = 0xf9400388;
  constexpr std::uint32_t kWordsShift = 10;
  constexpr std::uint32_t kWordsMask = 0xfffU << kWordsShift;
  constexpr std::uint32_t kMoveToSp = 0x9100011f;
  const auto first = value_at<std::uint32_t>(code, 0);
  if ((first & ~kWordsMask) != kLoad || value_at<std::uint32_t>(code, 4) != kMoveToSp) return std::nullopt;
  return ((first & kWordsMask) >> kWordsShift) * sizeof(Address);
}

}  // namespace

// A signature takes the bits that addresses leave free. Kernels give those 39 to 48 bits.
Cpu aarch64_cpu(Address highest_code) {
  constexpr Address kNarrowestMask = (Address{1} << 39U) - 1;
  return {.kind = Cpu::Kind::kAarch64,
          .bytecode_slot = -9,
          .call_wrapper_slot = -8,
          .fp_register = 58,
          .address_mask = ~Address{0} >> std::countl_zero(highest_code | kNarrowestMask),
          .entry_loaded_by_barrier = entry_loaded_on_aarch64};
}

}  // namespace jvmpulse::hotspot
