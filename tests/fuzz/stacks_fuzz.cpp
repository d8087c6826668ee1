#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "tests/sources/hotspot/stacks/damaged_stacks.h"

namespace {

using jvmpulse::hotspot::kRecordedJvms;

jvmpulse::hotspot::DamagedStacks& recorded_stacks(std::size_t choice) {
  static std::map<std::string, jvmpulse::hotspot::DamagedStacks> jvms;
  const std::string path = JVMPULSE_SOURCE_DIR "/tests/data/stacks/" +
                           std::string(kRecordedJvms.at(choice % kRecordedJvms.size())) + ".gz";
  return jvms.try_emplace(path, path).first->second;
}

}  // namespace

// Loading takes seconds, which would otherwise count toward an input's timeout.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (std::size_t choice = 0; choice < kRecordedJvms.size(); ++choice) recorded_stacks(choice);
  return 0;
}

// The first byte chooses the JVM.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) recorded_stacks(data[0]).run({reinterpret_cast<const char*>(data + 1), size - 1});
  return 0;
}
