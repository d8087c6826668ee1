#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "tests/sources/hotspot/stacks/damaged_stacks.h"

// The first byte chooses the JVM.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using jvmpulse::hotspot::kRecordedJvms;
  static std::map<std::string, jvmpulse::hotspot::DamagedStacks> jvms;
  if (size == 0) return 0;
  const std::string path = JVMPULSE_SOURCE_DIR "/tests/data/stacks/" +
                           std::string(kRecordedJvms.at(data[0] % kRecordedJvms.size())) + ".gz";
  jvms.try_emplace(path, path).first->second.run({reinterpret_cast<const char*>(data + 1), size - 1});
  return 0;
}
