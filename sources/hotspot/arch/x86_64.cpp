#include "sources/hotspot/arch/cpu.h"

namespace jvmpulse::hotspot {
namespace {

// mov rsp, [r15 + offset]
std::optional<std::uint64_t> entry_loaded_on_x86(std::string_view code) {
  constexpr std::string_view kLoad = "\x49\x8b\xa7";
  if (!code.starts_with(kLoad)) return std::nullopt;
  return value_at<std::uint32_t>(code, kLoad.size());
}

}  // namespace

Cpu x86_64_cpu() {
  return {.kind = Cpu::Kind::kAmd64,
          .bytecode_slot = -8,
          .call_wrapper_slot = -6,
          .fp_register = 10,
          .address_mask = ~std::uint64_t{0},
          .entry_loaded_by_barrier = entry_loaded_on_x86};
}

}  // namespace jvmpulse::hotspot
