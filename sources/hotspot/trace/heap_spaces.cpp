#include "sources/hotspot/trace/heap_spaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "sources/hotspot/trace/mark_set.h"

namespace jvmpulse::hotspot::trace {
namespace {

using SpaceKind = Space::Kind;

// G1's tags on JDK 8, which names them in no table.
constexpr std::uint32_t kEdenTagOf8 = 2, kSurvivorTagOf8 = 3, kHumongousTagOf8 = 4, kHumongousRestTagOf8 = 5,
                        kOldTagOf8 = 8;

}  // namespace

HeapSpaces::HeapSpaces(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      tables_(jvm.tables()),
      flags_(jvm.flags()),
      heap_(memory.pointer(tables_.field({"Universe::_collectedHeap"}))) {
  expect(!flags_.is_on("UseZGC"), "ZGC leaves references stale until the application uses them",
         Reason::kHeapNotTraceable);
  expect(!flags_.is_on("UseConcMarkSweepGC"), "CMS frees old objects while the application runs",
         Reason::kHeapNotTraceable);
  const Address reserved = heap_ + tables_.field({"CollectedHeap::_reserved"});
  start_ = memory.pointer(reserved);
  size_ = memory.pointer(reserved + sizeof(Address)) * sizeof(Address);
  expect(start_ % MemoryReader::kPageSize == 0 && start_ != 0 && start_ + size_ > start_,
         "the heap has no bounds");
  expect(size_ <= MarkSet::kLargestHeap, "the heap is larger than 1 TiB", Reason::kTooLarge);
  if (flags_.is_on("UseG1GC")) {
    open_g1();
  } else if (flags_.is_on("UseShenandoahGC")) {
    open_shenandoah();
  } else if (flags_.is_on("UseParallelGC")) {
    fields_ = {tables_.field({"MutableSpace::_bottom", "ImmutableSpace::_bottom"}),
               tables_.field({"MutableSpace::_top"}),
               tables_.field({"MutableSpace::_end", "ImmutableSpace::_end"}), std::nullopt};
  } else {
    fields_ = {tables_.field({"ContiguousSpace::_bottom", "Space::_bottom"}),
               tables_.field({"ContiguousSpace::_top"}),
               tables_.field({"ContiguousSpace::_end", "Space::_end"}), std::nullopt};
  }
  if (collector_ == Collector::kContiguous) return;
  expect(region_count_ <= kMostRegions, "the heap has over 65,536 regions", Reason::kTooLarge);
  expect(region_shift_ >= 12 && region_shift_ <= 32, "a region has an odd size");
}

void HeapSpaces::open_g1() {
  collector_ = Collector::kG1;
  const Address table = heap_ + tables_.field({"G1CollectedHeap::_hrm"}) +
                        tables_.field({"G1HeapRegionManager::_regions", "HeapRegionManager::_regions"});
  region_table_ = memory_.pointer(table + tables_.field({"G1HeapRegionTable::_base"}));
  region_count_ = memory_.pointer(table + tables_.field({"G1HeapRegionTable::_length"}));
  region_shift_ = memory_.get<unsigned>(table + tables_.field({"G1HeapRegionTable::_shift_by"}));
  fields_.bottom = fields_.end =
      tables_.field({"G1HeapRegion::_bottom", "HeapRegion::_bottom", "Space::_bottom"});
  fields_.top = tables_.field({"G1HeapRegion::_top", "HeapRegion::_top", "G1ContiguousSpace::_top",
                               "G1OffsetTableContigSpace::_top"});
  fields_.kind = tables_.find({"G1HeapRegion::_type", "HeapRegion::_type"});
  const auto name_tag = [&](std::string_view name, std::uint32_t on_8, SpaceKind kind) {
    const std::string full = fmt::format("HeapRegionType::{}Tag", name);
    kinds_[tables_.find_constant({"G1" + full, full}).value_or(on_8) % kinds_.size()] = kind;
  };
  kinds_.fill(SpaceKind::kOld);
  kinds_[0] = SpaceKind::kFree;
  name_tag("Eden", kEdenTagOf8, SpaceKind::kEden);
  name_tag("Surv", kSurvivorTagOf8, SpaceKind::kSurvivor);
  name_tag("StartsHumongous", kHumongousTagOf8, SpaceKind::kHumongous);
  name_tag("ContinuesHumongous", kHumongousRestTagOf8, SpaceKind::kHumongousRest);
}

void HeapSpaces::open_shenandoah() {
  collector_ = Collector::kShenandoah;
  const auto regions = tables_.find({"ShenandoahHeap::_regions"});
  expect(regions.has_value(), "this release of Shenandoah does not describe its regions",
         Reason::kHeapNotTraceable);
  region_table_ = memory_.pointer(heap_ + *regions);
  region_count_ = memory_.pointer(heap_ + tables_.field({"ShenandoahHeap::_num_regions"}));
  region_shift_ = memory_.get<unsigned>(tables_.field({"ShenandoahHeapRegion::RegionSizeBytesShift"}));
  fields_.bottom = fields_.end = tables_.field({"ShenandoahHeapRegion::_bottom"});
  fields_.top = tables_.field({"ShenandoahHeapRegion::_top"});
  fields_.kind = tables_.field({"ShenandoahHeapRegion::_state"});
  for (const auto& [state, kind] : {std::pair("regular", SpaceKind::kOld),
                                    {"pinned", SpaceKind::kOld},
                                    {"humongous_start", SpaceKind::kHumongous},
                                    {"pinned_humongous_start", SpaceKind::kHumongous},
                                    {"humongous_cont", SpaceKind::kHumongousRest},
                                    {"cset", SpaceKind::kLeaving},
                                    {"pinned_cset", SpaceKind::kLeaving}}) {
    kinds_[tables_.constant({fmt::format("ShenandoahHeapRegion::_{}", state)}) % kinds_.size()] = kind;
  }
}

// The old space, eden and the survivor spaces.
std::vector<Address> HeapSpaces::contiguous_spaces() const {
  const auto member = [&](Address owner, VmTables::Names names) {
    return memory_.pointer(owner + tables_.field(names));
  };
  if (flags_.is_on("UseEpsilonGC")) return {member(heap_, {"EpsilonHeap::_space"})};
  if (flags_.is_on("UseParallelGC")) {
    // These two are static until JDK 27, and so have an address rather than an offset.
    const Address owner =
        tables_.field({"ParallelScavengeHeap::_old_gen"}) < MemoryReader::kPageSize ? heap_ : 0;
    const Address young = member(owner, {"ParallelScavengeHeap::_young_gen"});
    return {member(member(owner, {"ParallelScavengeHeap::_old_gen"}), {"PSOldGen::_object_space"}),
            member(young, {"PSYoungGen::_eden_space"}), member(young, {"PSYoungGen::_from_space"}),
            member(young, {"PSYoungGen::_to_space"})};
  }
  const auto both = tables_.find({"GenCollectedHeap::_gens"});
  const Address young = both ? memory_.pointer(heap_ + *both)
                             : member(heap_, {"SerialHeap::_young_gen", "GenCollectedHeap::_young_gen"});
  const Address old = both ? memory_.pointer(heap_ + *both + sizeof(Address))
                           : member(heap_, {"SerialHeap::_old_gen", "GenCollectedHeap::_old_gen"});
  return {member(old, {"TenuredGeneration::_the_space", "OneContigSpaceCardGeneration::_the_space"}),
          member(young, {"DefNewGeneration::_eden_space"}), member(young, {"DefNewGeneration::_from_space"}),
          member(young, {"DefNewGeneration::_to_space"})};
}

// HotSpot's own structure for each space; 0 for a region that has never been used.
std::vector<Address> HeapSpaces::records() const {
  if (collector_ == Collector::kContiguous) return contiguous_spaces();
  const std::string table = memory_.bytes(region_table_, region_count_ * sizeof(Address));
  std::vector<Address> regions(region_count_);
  std::ranges::copy(table, reinterpret_cast<char*>(regions.data()));
  return regions;
}

// On JDK 8 it is the one place where every region has a tag, empty ones are free, and as many are old as G1
// counts.
void HeapSpaces::find_g1_tag(const std::vector<Address>& regions) {
  const std::uint64_t size = tables_.size_of({"HeapRegion"});
  expect(size <= MemoryReader::kPageSize, "a region's structure is too large", Reason::kUnknownVmLayout);
  const auto old_regions = memory_.get<std::uint32_t>(heap_ + tables_.field({"G1CollectedHeap::_old_set"}) +
                                                      tables_.field({"HeapRegionSetBase::_count"}));
  std::vector<std::int64_t> old_tags(size / 4, 0);  // by place; below 0 where it is ruled out
  std::vector<Extent> extents;
  for (const Address region : regions) {
    if (region != 0) extents.push_back({region, size});
  }
  memory_.gather(extents, [&](std::size_t /*index*/, std::string_view record) {
    const bool is_used = value_at<Address>(record, fields_.top) != value_at<Address>(record, fields_.bottom);
    for (std::size_t place = 0; place < old_tags.size(); ++place) {
      const auto tag = value_at<std::uint32_t>(record, place * 4);
      const bool fits =
          tag == 0 ? !is_used : tag == kOldTagOf8 || (tag >= kEdenTagOf8 && tag <= kHumongousRestTagOf8);
      old_tags[place] += !fits ? -std::int64_t{kMostRegions} : tag == kOldTagOf8 ? 1 : 0;
    }
  });
  expect(std::ranges::count(old_tags, old_regions) == 1, "the kinds of G1's regions cannot be told",
         Reason::kObjectsMoving);
  fields_.kind = static_cast<std::uint64_t>(std::ranges::find(old_tags, old_regions) - old_tags.begin()) * 4;
}

Extent HeapSpaces::extent_of(Address record) const {
  return {record,
          std::max({fields_.bottom, fields_.top, fields_.end, fields_.kind.value_or(0)}) + sizeof(Address)};
}

Space HeapSpaces::space_from(std::size_t index, std::string_view record) const {
  Space space;
  if (collector_ == Collector::kContiguous) {
    space = {value_at<Address>(record, fields_.bottom), 0, value_at<Address>(record, fields_.end),
             index == 0   ? SpaceKind::kOld
             : index == 1 ? SpaceKind::kEden
                          : SpaceKind::kSurvivor};
    expect(space.bottom >= start_ && space.bottom <= space.end && space.end <= start_ + size_,
           "a space lies outside the heap");
  } else {
    space.bottom = start_ + (index << region_shift_);
    space.end = space.bottom + (Address{1} << region_shift_);
    if (!record.empty()) space.kind = kinds_[value_at<std::uint32_t>(record, *fields_.kind) % kinds_.size()];
  }
  // On JDK 8 the first region of a humongous object has the top of the last.
  space.top = space.kind == SpaceKind::kFree
                  ? space.bottom
                  : std::clamp(value_at<Address>(record, fields_.top), space.bottom, space.end);
  return space;
}

void HeapSpaces::survey() {
  const std::vector<Address> found = records();
  if (collector_ == Collector::kG1 && !fields_.kind) find_g1_tag(found);
  std::vector<Space> spaces(found.size());
  std::vector<Extent> extents;
  std::vector<std::size_t> indexes;
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (found[index] == 0) {
      spaces[index] = space_from(index, {});
      continue;
    }
    extents.push_back(extent_of(found[index]));
    indexes.push_back(index);
  }
  std::size_t missing = extents.size();
  memory_.gather(extents, [&](std::size_t place, std::string_view record) {
    spaces[indexes[place]] = space_from(indexes[place], record);
    --missing;
  });
  expect(missing == 0, "a space of the heap cannot be read");
  spaces_ = std::move(spaces);
}

bool HeapSpaces::update(std::size_t index) {
  const Address record = collector_ == Collector::kContiguous
                             ? contiguous_spaces().at(index)
                             : memory_.pointer(region_table_ + index * sizeof(Address));
  if (record == 0) return true;
  const Space now = space_from(index, memory_.bytes(record, extent_of(record).size));
  Space& known = spaces_[index];
  if (now.kind == SpaceKind::kLeaving || now.bottom != known.bottom) return false;
  if (known.kind != SpaceKind::kFree && (now.kind != known.kind || now.top < known.top)) return false;
  known = now;
  return true;
}

}  // namespace jvmpulse::hotspot::trace
