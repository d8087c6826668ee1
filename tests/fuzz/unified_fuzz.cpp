#include "collectors/sources/gclog/unified_parser.h"
#include "tests/fuzz/hotspot_log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_hotspot_log<jvmpulse::UnifiedParser>(data, size);
  return 0;
}
