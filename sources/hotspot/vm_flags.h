#pragma once

#include "sources/hotspot/hotspot_reading.h"
#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// Only switches and numbers of a closed list are read: a flag's text may hold a secret.
VmFlags read_flags(MemoryReader& memory, const VmTables& tables);

}  // namespace jvmpulse::hotspot
