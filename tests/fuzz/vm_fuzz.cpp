#include <cstddef>
#include <cstdint>

#include "tests/sources/hotspot/damaged_jvm.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::hotspot::read_damaged_jvm({reinterpret_cast<const char*>(data), size});
  return 0;
}
