#pragma once

#include <span>
#include <string_view>

#include "sources/hotspot/memory/jvm_memory.h"
#include "sources/jvm/hsperfdata/counter_store.h"

namespace jvmpulse {

// The bytes that hsperfdata would hold, from the memory of a JVM that keeps its counters but shares no file.
class PerfRegion final : public CounterStore {
 public:
  static Result<std::unique_ptr<CounterStore>> open(const Process& process);

  PerfRegion(hotspot::JvmMemory memory, hotspot::Extent region)
      : memory_(std::move(memory)), region_(region) {}

  Result<std::string_view> read_at(std::uint64_t offset, std::span<char> buffer) const override;
  const std::string& path() const override { return memory_.file().path(); }

 private:
  hotspot::JvmMemory memory_;
  hotspot::Extent region_;
};

}  // namespace jvmpulse
