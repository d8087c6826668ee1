#include "collectors/sources/gclog/legacy/legacy_parser.h"
#include "tests/fuzz/log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log_parser<jvmpulse::LegacyParser>(data, size);
  return 0;
}
