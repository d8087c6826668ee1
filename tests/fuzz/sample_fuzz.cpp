#include <cstddef>
#include <cstdint>

#include "tests/sources/hotspot/profile/damaged_sample.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::hotspot::unwind_damaged_sample({reinterpret_cast<const char*>(data), size});
  return 0;
}
