#include "tests/fuzz/log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log("SCV.T\n", data, size);
  return 0;
}
