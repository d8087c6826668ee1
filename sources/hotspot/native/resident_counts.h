#pragma once

#include <array>
#include <optional>

#include "sources/hotspot/native/address_space.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse::hotspot {

// All that one reading has counted, in bytes.
struct ResidentCounts {
  ProcessMemory totals;                          // the kernel's
  std::array<double, kAreaUseCount> resident{};  // by AreaUse; not of an anonymous heap
  double swapped_outside_heap = 0;
  double heap_size = 0;                                             // what is committed of an anonymous one
  double malloc_free = 0;                                           // resident
  double direct_buffers = 0;                                        // as the JDK counts them
  std::array<std::optional<Problem>, kResidentPartCount> failures;  // malloc's is under kMallocUsed
};

NativeMemory split_into_parts(const ResidentCounts& counts);

}  // namespace jvmpulse::hotspot
