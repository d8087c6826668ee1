#include "sources/hotspot/code/code_heaps.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

using namespace std::chrono_literals;

constexpr int kMostCodeHeaps = 8;
constexpr std::size_t kMostCodeBlocks = 200'000;
constexpr CodeHeaps::Time kShortestCodeRest = 5s;
constexpr CodeHeaps::Time kLongestCodeRest = 60s;
constexpr CodeHeaps::Time kRestPerCodeBlock = 4ms;

constexpr auto kCodeHeapNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"CodeHeap 'non-nmethods'", "non_nmethods"},
    {"CodeHeap 'profiled nmethods'", "profiled"},
    {"CodeHeap 'non-profiled nmethods'", "non_profiled"},
});

}  // namespace

std::vector<Address> list_code_heaps(MemoryReader& memory, const VmTables& tables) {
  if (const auto only = tables.find({"CodeCache::_heap"})) return {memory.pointer(*only)};
  const Address list = memory.pointer(tables.field({"CodeCache::_heaps"}));
  const auto count =
      memory.get<int>(list + tables.field({"GrowableArrayBase::_len", "GenericGrowableArray::_len"}));
  expect(count > 0 && count <= kMostCodeHeaps, "the code cache has too many heaps", Reason::kUnknownVmLayout);
  const Address first = memory.pointer(list + tables.field({"GrowableArray<int>::_data"}));
  std::vector<Address> heaps(static_cast<std::size_t>(count));
  for (std::size_t index = 0; index < heaps.size(); ++index) {
    heaps[index] = memory.pointer(first + index * sizeof(Address));
  }
  return heaps;
}

CodeHeaps::CodeHeaps(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      heap_size_(jvm.tables().size_of({"CodeHeap"})),
      space_(jvm.tables().field({"CodeHeap::_memory"})),
      segment_map_(jvm.tables().field({"CodeHeap::_segmap"})),
      segment_shift_(jvm.tables().field({"CodeHeap::_log2_segment_size"})),
      low_(jvm.tables().field({"VirtualSpace::_low"})),
      high_(jvm.tables().field({"VirtualSpace::_high"})),
      high_boundary_(jvm.tables().field({"VirtualSpace::_high_boundary"})),
      block_size_(jvm.tables().size_of({"HeapBlock"})),
      block_length_(jvm.tables().field({"HeapBlock::Header::_length"})),
      block_used_(jvm.tables().field({"HeapBlock::Header::_used"})),
      has_wide_length_(jvm.tables().is_declared_as("HeapBlock::Header::_length", "size_t")),
      blob_name_(jvm.tables().find({"CodeBlob::_name"})),
      compiler_(memory, jvm) {
  expect(heap_size_ <= MemoryReader::kPageSize && block_size_ <= MemoryReader::kPageSize,
         "the code cache's structures are too large", Reason::kUnknownVmLayout);
  const auto addresses = list_code_heaps(memory, jvm.tables());
  for (const Address address : addresses) {
    const std::string_view name = addresses.size() == 1 ? "all" : name_of_heap(address);
    expect(std::none_of(heaps_.begin(), heaps_.end(),
                        [&](const Heap& heap) { return heap.segment.name == name; }),
           "two code heaps have one name", Reason::kUnknownVmLayout);
    heaps_.push_back({.address = address, .segment = {.name = name}});
  }
}

// The tables do not say which of a heap's words points to its name, but only one leads to such a name.
std::string_view CodeHeaps::name_of_heap(Address heap) const {
  for (std::uint64_t offset = segment_shift_ / sizeof(Address) * sizeof(Address); offset < heap_size_;
       offset += sizeof(Address)) {
    const auto text = attempt([&] { return memory_.text(memory_.pointer(heap + offset)); });
    for (const auto& [theirs, ours] : kCodeHeapNames) {
      if (text && *text == theirs) return ours;
    }
  }
  throw Misread("a code heap has no known name", Reason::kUnknownVmLayout);
}

Result<CodeCache> CodeHeaps::read(Time now) {
  if (now < due_) return last_;
  std::int64_t blocks = 0;
  auto cache = attempt([&] {
    CodeCache measured;
    for (Heap& heap : heaps_) {
      blocks += static_cast<std::int64_t>(measure(heap));
      measured.segments.push_back(heap.segment);
    }
    return measured;
  });
  due_ = now + (cache.failed_with(Reason::kTooLarge)
                    ? kLongestCodeRest
                    : std::clamp(kRestPerCodeBlock * blocks, kShortestCodeRest, kLongestCodeRest));
  if (cache) measured_at_ = now;
  // A walk fails when a block changes under it. The figures before it serve for a while.
  if (cache || !last_ || now - measured_at_ > 2 * kLongestCodeRest) last_ = std::move(cache);
  return last_;
}

std::size_t CodeHeaps::for_each_used_block(
    std::string_view structure, const std::function<void(Address block, std::uint64_t size)>& visit) const {
  const auto low = value_at<Address>(structure, space_ + low_);
  const auto high = value_at<Address>(structure, space_ + high_);
  const auto end = value_at<Address>(structure, space_ + high_boundary_);
  const auto shift = value_at<std::uint32_t>(structure, segment_shift_);
  expect(low <= high && high <= end && shift < 16, "a code heap has no sound bounds");

  std::size_t blocks = 0;
  for (Address block = low; block < high; ++blocks) {
    expect(blocks < kMostCodeBlocks, "a code heap has over 200,000 blocks", Reason::kTooLarge);
    const std::string header = memory_.bytes(block, block_size_);
    const std::uint64_t length = has_wide_length_ ? value_at<std::uint64_t>(header, block_length_)
                                                  : value_at<std::uint32_t>(header, block_length_);
    if (length == 0) {
      const Address mark = value_at<Address>(structure, segment_map_ + low_) + ((block - low) >> shift);
      expect(memory_.get<std::uint8_t>(mark) == kUnusedCodeSegment, "a block of code changed as it was read");
      break;
    }
    expect(length <= (high - block) >> shift, "a block of code changed as it was read");
    if (value_at<std::uint8_t>(header, block_used_) != 0) visit(block, length << shift);
    block += length << shift;
  }
  return blocks;
}

std::size_t CodeHeaps::measure(Heap& heap) const {
  std::string structure = memory_.bytes(heap.address, heap_size_);
  if (structure == heap.seen) return 0;
  std::uint64_t used = 0;
  const std::size_t blocks =
      for_each_used_block(structure, [&](Address /*block*/, std::uint64_t size) { used += size; });
  const auto low = value_at<Address>(structure, space_ + low_);
  heap.segment.used = static_cast<double>(used);
  heap.segment.committed = static_cast<double>(value_at<Address>(structure, space_ + high_) - low);
  heap.segment.max = static_cast<double>(value_at<Address>(structure, space_ + high_boundary_) - low);
  heap.seen = std::move(structure);
  return blocks;
}

bool CodeHeaps::has_compiled_method() const {
  expect(blob_name_.has_value(), "its tables lack CodeBlob::_name", Reason::kUnknownVmLayout);
  bool found = false;
  for (const Heap& heap : heaps_) {
    for_each_used_block(memory_.bytes(heap.address, heap_size_), [&](Address block, std::uint64_t /*size*/) {
      found = found || memory_.text(memory_.pointer(block + block_size_ + *blob_name_)) == "nmethod";
    });
  }
  return found;
}

CompilerState CodeHeaps::read_compiler() {
  return compiler_.read(last_, [&] { return has_compiled_method(); });
}

}  // namespace jvmpulse::hotspot
