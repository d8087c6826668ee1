#pragma once

#include <map>
#include <string>

#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot {

using Symbols = std::map<std::string, Address, std::less<>>;

// The dynamic symbols that begin with `prefix`, of the 64-bit ELF library loaded at `library`. They are taken
// from memory, since an upgrade may have replaced the file under the running JVM.
Symbols exported_symbols(MemoryReader& memory, Address library, std::string_view prefix);

}  // namespace jvmpulse::hotspot
