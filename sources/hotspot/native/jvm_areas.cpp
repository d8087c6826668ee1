#include "sources/hotspot/native/jvm_areas.h"

#include <algorithm>
#include <string>
#include <utility>

#include "sources/hotspot/code/code_heaps.h"
#include "sources/hotspot/threads/native_threads.h"

namespace jvmpulse::hotspot {
namespace {

// From JDK 16 the metaspace is committed in granules, within aligned blocks that hold nothing else.
constexpr Address kMetaspaceGranule = Address{64} << 10;
constexpr Address kMetaspaceBlock = Address{4} << 20;
constexpr std::size_t kClassesPerBatch = 64;

}  // namespace

AddressRange reserved_heap(MemoryReader& memory, const VmTables& tables) {
  const Address region =
      memory.pointer(tables.field({"Universe::_collectedHeap"})) + tables.field({"CollectedHeap::_reserved"});
  const Address start = memory.pointer(region);
  return {start, start + memory.pointer(region + sizeof(Address)) * sizeof(Address)};
}

void claim_code_cache(MemoryReader& memory, const VmTables& tables, AddressSpace& space) {
  for (const Address heap : list_code_heaps(memory, tables)) {
    for (const std::string_view name : {"CodeHeap::_memory", "CodeHeap::_segmap"}) {
      const Address part = heap + tables.field({name});
      space.claim({memory.pointer(part + tables.field({"VirtualSpace::_low"})),
                   memory.pointer(part + tables.field({"VirtualSpace::_high_boundary"}))},
                  AreaUse::kCode);
    }
  }
}

void claim_java_stacks(MemoryReader& memory, const VmTables& tables, AddressSpace& space) {
  constexpr int kRetries = 4;
  constexpr std::uint64_t kLargestStack = std::uint64_t{1} << 32;
  const NativeThreads native(memory, tables);
  const auto list = [&] { return native.list({}, true); };
  auto listed = attempt(list);
  for (int retries = 1; retries < kRetries && !listed; ++retries) listed = attempt(list);
  const std::vector<Address> threads = listed ? std::move(*listed) : list();

  std::vector<Extent> extents;
  extents.reserve(threads.size());
  for (const Address thread : threads) extents.push_back(native.extent_of(thread));
  memory.gather(extents, [&](std::size_t index, std::string_view bytes) {
    const ThreadProbe probe = native.probe(threads[index], bytes);
    if (probe.stack_size <= kLargestStack)
      space.claim({probe.stack_base - probe.stack_size, probe.stack_base}, AreaUse::kStack);
  });
}

MetaspaceSearch::MetaspaceSearch(MemoryReader& memory, const VmTables& tables, AddressSpace& space)
    : memory_(memory),
      space_(space),
      layout_(tables.field({"Klass::_layout_helper"})),
      constants_(tables.field({"InstanceKlass::_constants"})) {
  if (const auto classes = tables.find({"ClassLoaderData::_klasses"})) {
    loader_classes_ = *classes;
    next_loader_ = tables.field({"ClassLoaderData::_next"});
    next_class_ = tables.field({"Klass::_next_link"});
    loader_ = memory.pointer(tables.field({"ClassLoaderDataGraph::_head"}));
  } else {
    subclasses_ = tables.field({"Klass::_subklass"});
    next_class_ = tables.field({"Klass::_next_sibling"});
    waiting_.push_back(memory.pointer(
        tables.field({"SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]"})));
  }
}

bool MetaspaceSearch::advance() {
  while (loader_ != 0 && waiting_.size() < kClassesPerBatch && ++reads_ % kClassesPerBatch != 0)
    follow_loader();
  follow_classes();
  return reads_ >= kMostReads || (loader_ == 0 && waiting_.empty());
}

void MetaspaceSearch::follow_loader() {
  const std::string bytes = memory_.bytes(loader_, std::max(next_loader_, loader_classes_) + sizeof(Address));
  if (const auto first = value_at<Address>(bytes, loader_classes_)) waiting_.push_back(first);
  loader_ = value_at<Address>(bytes, next_loader_);
}

void MetaspaceSearch::follow_classes() {
  const std::size_t size =
      std::max({layout_, constants_, next_class_, subclasses_.value_or(0)}) + sizeof(Address);
  std::vector<Extent> batch;
  for (; !waiting_.empty() && batch.size() < kClassesPerBatch; waiting_.pop_back())
    batch.push_back({waiting_.back(), size});
  reads_ += batch.size();
  const auto note = [&](Address metadata) {
    const Address granule = metadata - metadata % kMetaspaceGranule;
    if (!granules_.contains(granule) && space_.find(metadata, AreaUse::kUnclaimed)) granules_.insert(granule);
  };
  memory_.gather(batch, [&](std::size_t index, std::string_view klass) {
    note(batch[index].address);
    const bool is_array = value_at<std::int32_t>(klass, layout_) < 0;
    if (!is_array) note(value_at<Address>(klass, constants_));
    if (const auto next = value_at<Address>(klass, next_class_)) waiting_.push_back(next);
    if (const Address first = subclasses_ ? value_at<Address>(klass, *subclasses_) : 0)
      waiting_.push_back(first);
  });
}

bool MetaspaceSearch::has_metadata(AddressRange range) const {
  const auto granule = granules_.lower_bound(range.begin - range.begin % kMetaspaceGranule);
  return granule != granules_.end() && *granule < range.end;
}

// A mapping with metadata may have merged with a neighbour, so it counts only in the blocks that have some. A
// run of granules in such a block may hold nothing but methods and their counters.
void MetaspaceSearch::claim() {
  for (const AddressRange& area : space_.all_of(AreaUse::kUnclaimed)) {
    const bool is_run_of_granules = area.begin % kMetaspaceGranule == 0 && area.end % kMetaspaceGranule == 0;
    if (!has_metadata(area) && !(is_run_of_granules && area.size() < kMetaspaceBlock)) continue;
    for (Address block = area.begin - area.begin % kMetaspaceBlock; block < area.end;) {
      const auto granule = granules_.lower_bound(block);
      if (granule == granules_.end()) break;
      block = *granule - *granule % kMetaspaceBlock;
      space_.claim({std::max(block, area.begin), std::min(block + kMetaspaceBlock, area.end)},
                   AreaUse::kMetaspace);
      block += kMetaspaceBlock;
    }
  }
}

}  // namespace jvmpulse::hotspot
