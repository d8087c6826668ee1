#include <cstddef>
#include <cstdint>

#include "sources/jvm/hsperfdata/stats_layout.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (const auto index = jvmpulse::PerfIndex::parse(bytes)) {
    const jvmpulse::StatsLayout layout(*index);
    layout.read(bytes);
    // The file may be truncated between two ticks.
    layout.read(bytes.substr(0, size / 2));
  }
  return 0;
}
