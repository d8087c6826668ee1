#include <cstddef>
#include <cstdint>

#include "tests/sources/hotspot/trace/damaged_heap.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::hotspot::trace::trace_damaged_heap({reinterpret_cast<const char*>(data), size});
  return 0;
}
