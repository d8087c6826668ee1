#include "collectors/sources/gclog/unified/unified_parser.h"
#include "tests/fuzz/log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log_parser<jvmpulse::UnifiedParser>(data, size);
  return 0;
}
