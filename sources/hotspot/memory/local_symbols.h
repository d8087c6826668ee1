#pragma once

#include <optional>
#include <string_view>

#include "base/file.h"
#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot {

// The address of a variable that the library loaded at `library` does not export, from the full table of
// symbols in its `file`. Empty if the file is stripped of it, or is not the one that was loaded. It reads
// megabytes.
std::optional<Address> find_local_symbol(const File& file, MemoryReader& memory, Address library,
                                         std::string_view name);

}  // namespace jvmpulse::hotspot
