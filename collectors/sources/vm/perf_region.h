#pragma once

#include <span>
#include <string_view>

#include "collectors/sources/vm/memory/jvm_memory.h"

namespace jvmpulse {

// The bytes that hsperfdata would hold, from the memory of a JVM that keeps its counters but shares no file.
class PerfRegion {
 public:
  static Result<PerfRegion> open(const Process& process);

  // As File::read_at, and as cheap: one system call.
  Result<std::string_view> read_at(std::uint64_t offset, std::span<char> buffer) const;
  const std::string& path() const { return memory_.file().path(); }

 private:
  PerfRegion(hotspot::JvmMemory memory, hotspot::Extent region)
      : memory_(std::move(memory)), region_(region) {}

  hotspot::JvmMemory memory_;
  hotspot::Extent region_;
};

}  // namespace jvmpulse
