#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot {

// What HotSpot's frames look like on one kind of CPU, where its tables do not say. A slot is counted in words
// from a frame pointer.
struct Cpu {
  enum class Kind { kAmd64, kAarch64 };
  static constexpr std::size_t kBarrierCodeSize = 8;

  Kind kind;
  int bytecode_slot;           // of an interpreted frame, from JDK 9
  int call_wrapper_slot;       // of the frame in which the VM calls Java
  std::uint32_t fp_register;   // as compiled code's scopes number it
  std::uint64_t address_mask;  // clears the signature of a return address
  // If `code` begins a continuation's return barrier: the offset of JavaThread::_cont_entry, which it loads.
  std::optional<std::uint64_t> (*entry_loaded_by_barrier)(std::string_view code);
};

Cpu x86_64_cpu();
Cpu aarch64_cpu(Address highest_code);
// The one for which the library that is loaded at `library` was built. Throws for any other.
Cpu cpu_of(MemoryReader& memory, Address library, Address code_cache_end);

}  // namespace jvmpulse::hotspot
