#include <cstddef>
#include <cstdint>

#include "sources/jvm/crash/crash_report.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const auto report = jvmpulse::parse_crash_report({reinterpret_cast<const char*>(data), size}))
    jvmpulse::summary_of(*report);
  return 0;
}
