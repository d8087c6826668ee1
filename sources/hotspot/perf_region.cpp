#include "sources/hotspot/perf_region.h"

#include <algorithm>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse {

Result<std::unique_ptr<CounterStore>> PerfRegion::open(const Process& process) {
  auto memory = hotspot::JvmMemory::open(process);
  if (!memory) return memory.problem();
  const auto region = hotspot::attempt([&] {
    hotspot::MemoryReader reader(*memory);
    const auto tables = hotspot::VmTables::read(reader, memory->library());
    const hotspot::Address start = reader.pointer(tables.field({"PerfMemory::_start"}));
    const hotspot::Address end = reader.pointer(tables.field({"PerfMemory::_end"}));
    hotspot::expect(start != 0 && end > start, "it has no counters yet", Reason::kJvmStarting);
    return hotspot::Extent{start, std::min<std::size_t>(end - start, hotspot::MemoryReader::kLargestRead)};
  });
  if (!region) return region.problem();
  return {std::make_unique<PerfRegion>(std::move(*memory), *region)};
}

Result<std::string_view> PerfRegion::read_at(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= region_.size) return std::string_view();
  auto bytes = memory_.file().read_at(
      region_.address + offset, buffer.first(std::min<std::size_t>(buffer.size(), region_.size - offset)));
  if (bytes && bytes->empty() && !buffer.empty()) return Problem{.reason = Reason::kProcessGone};
  return bytes;
}

}  // namespace jvmpulse
