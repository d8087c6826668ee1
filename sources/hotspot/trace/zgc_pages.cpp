#include "sources/hotspot/trace/zgc_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr unsigned kGranuleShift = 21;
// ZGC reserves this many times the heap's size.
constexpr std::uint64_t kReservedHeaps = 16;
constexpr std::uint64_t kMostGranules = 1 << 21, kGranulesInARead = 4096;
constexpr std::uint8_t kLargePage = 2;

}  // namespace

ZgcPages ZgcPages::read(MemoryReader& memory, const HotSpotJvm& jvm) {
  const VmTables& tables = jvm.tables();
  const bool is_generational =
      tables.find({"ZGlobalsForVMStructs::_ZPointerLoadShift"}) && jvm.flags().number("ZGenerational") != 0;
  // Where a JDK has both kinds of ZGC, the older one's names begin with an X.
  const char z = !is_generational && tables.find({"XGlobalsForVMStructs::_instance_p"}) ? 'X' : 'Z';
  const auto field = [&](std::string_view name) {
    const auto found = tables.find({fmt::format("{}{}", z, name)});
    expect(found.has_value(), "this release of ZGC does not describe its pages", Reason::kHeapNotTraceable);
    return *found;
  };
  const std::uint64_t top_at = field("Page::_top"), type_at = field("Page::_type");
  const std::uint64_t start_at = field("Page::_virtual") + field("VirtualMemory::_start");
  const Address globals = memory.pointer(field("GlobalsForVMStructs::_instance_p"));
  const Address base = memory.pointer(memory.pointer(
                           globals + field(fmt::format("GlobalsForVMStructs::_{}AddressOffsetMask", z)))) +
                       1;
  const Address table = memory.pointer(memory.pointer(tables.field({"Universe::_collectedHeap"})) +
                                       field("CollectedHeap::_heap") + field("Heap::_page_table") +
                                       field("PageTable::_map") + field("GranuleMapForPageTable::_map"));
  const auto heap_size =
      static_cast<std::uint64_t>(std::min(jvm.flags().number("MaxHeapSize").value_or(0), 0x1p44));
  const std::uint64_t granules =
      std::min({base >> kGranuleShift, kReservedHeaps * heap_size >> kGranuleShift, kMostGranules});

  std::vector<Extent> records;
  const std::size_t record_size = std::max({top_at, type_at, start_at}) + sizeof(Address);
  for (std::uint64_t first = 0; first < granules; first += kGranulesInARead) {
    const std::string entries = memory.bytes(table + first * sizeof(Address),
                                             std::min(kGranulesInARead, granules - first) * sizeof(Address));
    for (std::size_t at = 0; at < entries.size(); at += sizeof(Address)) {
      const auto page = value_at<Address>(entries, at);
      if (page != 0 && (records.empty() || records.back().address != page))
        records.push_back({page, record_size});
    }
    expect(records.size() <= 2 * HeapSpaces::kMostRegions, "the heap has over 131,072 pages",
           Reason::kTooLarge);
  }
  ZgcPages pages{.views = is_generational ? std::vector{base} : std::vector{base, 2 * base, 4 * base}};
  memory.gather(records, [&](std::size_t /*index*/, std::string_view record) {
    const auto start = value_at<Address>(record, start_at), top = value_at<Address>(record, top_at);
    // A page may be freed as it is read.
    if (start >= top || top > granules << kGranuleShift || start % (1 << kGranuleShift) != 0) return;
    pages.spaces.push_back({start, top, top,
                            value_at<std::uint8_t>(record, type_at) == kLargePage ? Space::Kind::kHumongous
                                                                                  : Space::Kind::kOld});
  });
  return pages;
}

}  // namespace jvmpulse::hotspot::trace
