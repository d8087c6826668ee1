// Usage: record_jvm PID    Takes a thread dump, and writes the memory that it read as RecordedJvm does.

#include <iostream>
#include <map>
#include <memory>
#include <utility>

#include "base/text.h"
#include "sources/hotspot/memory/jvm_memory.h"
#include "tests/sources/hotspot/stacks/recorded_jvm.h"

namespace jvmpulse::hotspot {
namespace {

class RecordingMemory : public JvmMemory {
 public:
  explicit RecordingMemory(JvmMemory memory) : JvmMemory(std::move(memory)) {}

  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override {
    const std::size_t whole = JvmMemory::read(extents, into);
    auto byte = into.begin();
    for (const Extent& extent : extents.first(whole)) {
      for (std::size_t offset = 0; offset < extent.size; ++offset) bytes_[extent.address + offset] = *byte++;
    }
    return whole;
  }

  std::string serialize() const {
    RecordedJvm image;
    image.library = library();
    Address start = 0;
    for (const auto& [address, byte] : bytes_) {
      if (start == 0 || address != start + image.regions[start].size()) start = address;
      image.regions[start] += byte;
    }
    return image.serialize();
  }

 private:
  mutable std::map<Address, char> bytes_;
};

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.problem().detail);
  return std::move(*result);
}

std::string record(int pid) {
  Process process = or_throw(Process::open(or_throw(Host::open("/proc", "/sys")), pid));
  process.vm = Vm::kHotSpot;  // it may be an emulator that runs one
  const auto memory = std::make_shared<RecordingMemory>(or_throw(JvmMemory::open(process)));
  RecordedJvm kernel;
  TablePool tables;
  DumpReader reader(or_throw(HotSpotJvm::open(memory, memory->library(), tables)), kernel, DumpDetail::kFull);
  // In the smallest steps it reads the most.
  while (!reader.step([] { return true; })) {
  }
  return memory->serialize();
}

}  // namespace
}  // namespace jvmpulse::hotspot

int main(int count, char** arguments) {
  try {
    std::cout << jvmpulse::hotspot::record(
        jvmpulse::parse_integer<int>(count == 2 ? arguments[1] : "").value());
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "record_jvm PID: " << error.what() << '\n';
    return 1;
  }
}
