#include "sources/hotspot/arch/cpu.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>

namespace jvmpulse::hotspot {

Cpu cpu_of(MemoryReader& memory, Address library, Address code_cache_end) {
  const auto machine = memory.get<Elf64_Half>(library + offsetof(Elf64_Ehdr, e_machine));
  expect(machine == EM_X86_64 || machine == EM_AARCH64, "stacks are read on x86-64 and aarch64 only",
         Reason::kUnknownVmLayout);
  return machine == EM_X86_64 ? x86_64_cpu() : aarch64_cpu(std::max(library, code_cache_end));
}

}  // namespace jvmpulse::hotspot
