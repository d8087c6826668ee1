#include "sources/hotspot/native/malloc_arenas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

namespace jvmpulse::hotspot {
namespace {

// Every arena but the main one has its memory in aligned heaps, and lies near the start of its first.
constexpr Address kMallocHeapSize = Address{64} << 20;
constexpr std::size_t kMostMallocHeaps = 32'768;

struct MallocHeapHeader {
  Address arena = 0;
  Address previous = 0;
  std::uint64_t size = 0;
  std::uint64_t writable_size = 0;
};

// Where an arena's field `top` lies: from glibc 2.27, before that, and without fast bins.
constexpr std::array<std::uint64_t, 4> kArenaTopOffsets{96, 88, 16, 8};
constexpr std::uint64_t kFastBins = 10;
// These count from that field, which is also the head of the first bin.
constexpr std::uint64_t kArenaBins = 127;
constexpr std::uint64_t kArenaNext = 2064;
constexpr std::uint64_t kArenaBytes = 2088;
constexpr std::uint64_t kArenaTail = kArenaBytes + sizeof(Address);

bool may_be_later_arena(Address arena) {
  const Address offset = arena % kMallocHeapSize;
  return arena >= kMallocHeapSize && offset >= sizeof(MallocHeapHeader) && offset <= 64;
}

// The last bin is never used, so it links to itself. `tail` begins with the field at `top_field`.
bool has_arena_shape(Address top_field, std::string_view tail) {
  constexpr std::uint64_t kLastBin = (kArenaBins - 1) * ChunkHeader::kAlignment;
  const auto last = value_at<ChunkHeader>(tail, kLastBin);
  return last.forward == top_field + kLastBin && last.back == last.forward && value_at<Address>(tail, 0) != 0;
}

// The part of malloc's parameters that counts chunks with mappings of their own.
struct MappedChunkCounts {
  std::int32_t now = 0;
  std::int32_t allowed = 0;
  std::int32_t most = 0;
  std::uint32_t has_fixed_threshold = 0;
};
struct MappedByteCounts {
  std::uint64_t now = 0;
  std::uint64_t most = 0;
};

bool counts_agree(const MappedChunkCounts& chunks, const MappedByteCounts& bytes) {
  return chunks.now >= 0 && chunks.now <= chunks.most && bytes.now <= bytes.most &&
         (chunks.now == 0) == (bytes.now == 0) && (chunks.most == 0) == (bytes.most == 0) &&
         (bytes.now | bytes.most) % MemoryReader::kPageSize == 0 && chunks.has_fixed_threshold <= 1 &&
         (chunks.allowed > 0 || chunks.has_fixed_threshold == 1);
}

// Pages that are not resident read as zeros.
std::string read_libc_data(MemoryReader& memory, AddressRange range) {
  constexpr std::uint64_t kLargest = 256 << 10;
  std::string data(std::min(range.size(), kLargest), '\0');
  std::vector<Extent> pages;
  for (std::size_t offset = 0; offset + MemoryReader::kPageSize <= data.size();
       offset += MemoryReader::kPageSize) {
    pages.push_back({range.begin + offset, MemoryReader::kPageSize});
  }
  memory.gather(pages, [&](std::size_t index, std::string_view page) {
    data.replace(index * MemoryReader::kPageSize, page.size(), page);
  });
  return data;
}

}  // namespace

MallocArenas::MallocArenas(MemoryReader& memory, AddressSpace& space) : memory_(memory), space_(space) {
  if (space.libc_data().size() == 0) refuse("glibc is not loaded");
  const std::string data = read_libc_data(memory, space.libc_data());
  find_main_arena(data);
  find_mapped_bytes(data);
  next_arena_ = main_arena_;
}

void MallocArenas::refuse(const char* why) const {
  const std::string_view other = space_.other_allocator();
  throw Misread(other.empty() ? std::string(why) : fmt::format("{} is loaded", other),
                Reason::kUnknownAllocator);
}

void MallocArenas::find_main_arena(std::string_view data) {
  for (std::size_t offset = 0; offset + kArenaTail <= data.size(); offset += sizeof(Address)) {
    const Address top_field = space_.libc_data().begin + offset;
    if (!has_arena_shape(top_field, data.substr(offset))) continue;
    const auto next = value_at<Address>(data, offset + kArenaNext);
    for (const std::uint64_t top_offset : kArenaTopOffsets) {
      const auto is_arena = [&] {
        const auto tail = attempt([&] { return memory_.bytes(next + top_offset, kArenaTail); });
        return tail && has_arena_shape(next + top_offset, *tail);
      };
      if (next + top_offset != top_field && !(may_be_later_arena(next) && is_arena())) continue;
      top_offset_ = top_offset;
      main_arena_ = top_field - top_offset;
      return;
    }
  }
  refuse("glibc has no arena of a known shape");
}

// The counts lie just before the address at which the main arena's memory begins.
void MallocArenas::find_mapped_bytes(std::string_view data) {
  struct Distances {
    std::size_t chunks;
    std::size_t bytes;
  };
  // From glibc 2.35, from 2.24, and before.
  constexpr std::array<Distances, 3> kLayouts{{{36, 16}, {32, 16}, {40, 24}}};
  const AddressRange brk = space_.program_break();
  for (std::size_t offset = kLayouts.back().chunks; offset < data.size(); offset += sizeof(Address)) {
    if (!brk.holds(value_at<Address>(data, offset))) continue;
    for (const Distances& before : kLayouts) {
      const auto bytes = value_at<MappedByteCounts>(data, offset - before.bytes);
      if (!counts_agree(value_at<MappedChunkCounts>(data, offset - before.chunks), bytes)) continue;
      mapped_bytes_ = static_cast<double>(bytes.now);
      return;
    }
  }
  refuse("glibc has no counts of mapped chunks of a known shape");
}

bool MallocArenas::advance() {
  const Address arena = next_arena_;
  const std::string bytes = memory_.bytes(arena, top_offset_ + kArenaTail);
  const std::string_view tail = std::string_view(bytes).substr(top_offset_);
  if (!has_arena_shape(arena + top_offset_, tail)) refuse("one of glibc's arenas has another shape");
  expect(++arenas_ <= kMostArenas, "malloc has over 4,096 arenas", Reason::kTooLarge);

  const auto top = value_at<Address>(tail, 0);
  if (arena == main_arena_) {
    const AddressRange brk = space_.program_break();
    // The bytes' count and its peak lie a word earlier where an arena does not count its threads.
    const auto earlier = value_at<std::uint64_t>(tail, kArenaBytes - sizeof(Address));
    const auto size = earlier >= 32 * MemoryReader::kPageSize && earlier % ChunkHeader::kAlignment == 0
                          ? earlier
                          : value_at<std::uint64_t>(tail, kArenaBytes);
    arena_bytes_ += static_cast<double>(size);
    heaps_.push_back(brk);
    space_.claim(brk, AreaUse::kMalloc);
  } else {
    add_heaps_of(arena, top);
  }
  // The top moves all the time. Once it has, the chunk that was there is in use, and is small.
  const auto top_size = attempt([&] {
    return ChunkHeader{.size_and_flags = memory_.get<std::uint64_t>(top + sizeof(Address))}.size();
  });
  const auto heap = std::ranges::find_if(heaps_.rbegin(), heaps_.rend(),
                                         [&](const AddressRange& range) { return range.holds(top); });
  if (heap != heaps_.rend())
    tops_.push_back({top, top + std::min(top_size.optional().value_or(heap->end - top), heap->end - top)});
  add_lists(arena + top_offset_, bytes);

  next_arena_ = value_at<Address>(tail, kArenaNext);
  if (next_arena_ != main_arena_) {
    if (!may_be_later_arena(next_arena_)) refuse("glibc's arenas form no ring");
    return false;
  }
  std::ranges::sort(heaps_, {}, &AddressRange::begin);
  return true;
}

void MallocArenas::add_heaps_of(Address arena, Address top) {
  for (Address heap = top - top % kMallocHeapSize; heap != 0;) {
    expect(heaps_.size() < kMostMallocHeaps, "malloc has over 32,768 heaps", Reason::kTooLarge);
    const auto header = memory_.get<MallocHeapHeader>(heap);
    expect(header.arena == arena && header.size <= kMallocHeapSize && header.previous % kMallocHeapSize == 0,
           "a heap of malloc changed as it was read");
    arena_bytes_ += static_cast<double>(header.size);
    heaps_.push_back({heap, heap + header.size});
    space_.claim({heap, heap + kMallocHeapSize}, AreaUse::kMalloc);
    heap = header.previous;
  }
}

void MallocArenas::add_lists(Address top_field, std::string_view arena) {
  for (std::uint64_t bin = 0; bin < kArenaBins; ++bin) {
    const std::uint64_t offset = bin * ChunkHeader::kAlignment;
    if (value_at<ChunkHeader>(arena, top_offset_ + offset).forward != top_field + offset)
      lists_.push_back({.head = top_field + offset});
  }
  for (std::uint64_t bin = 1; bin <= kFastBins && top_offset_ > kFastBins * sizeof(Address); ++bin) {
    if (value_at<Address>(arena, top_offset_ - bin * sizeof(Address)) != 0)
      lists_.push_back({.head = top_field - bin * sizeof(Address), .is_fast = true});
  }
  expect(lists_.size() <= kMostLists, "malloc has over 50,000 lists of free chunks", Reason::kTooLarge);
}

void MallocArenas::expect_to_hold(Address allocation) const {
  if (!holds(allocation)) refuse("the JVM's own structures are not in glibc's arenas");
}

bool MallocArenas::holds(Address address) const {
  const auto after = std::ranges::upper_bound(heaps_, address, {}, &AddressRange::begin);
  return after != heaps_.begin() && std::prev(after)->holds(address);
}

// From glibc 2.32 a link is scrambled with its own address.
std::optional<Address> MallocArenas::fast_link(Address place, Address stored) const {
  for (const Address link : {stored ^ (place >> 12), stored}) {
    if (link == 0 || (link % ChunkHeader::kAlignment == 0 && holds(link))) return link;
  }
  return std::nullopt;
}

}  // namespace jvmpulse::hotspot
