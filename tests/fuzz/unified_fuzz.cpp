#include "tests/fuzz/log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log("GC(0) Pause Young\n", data, size);
  return 0;
}
