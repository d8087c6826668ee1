#include "tests/fuzz/log_fuzzing.h"

// The seeds are the logs of containers and of syslog, in which the formats mix with other text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log("", data, size);
  return 0;
}
