#include "sources/hotspot/native/mapped_chunks.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sources/hotspot/native/malloc_arenas.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kChunkSearchPages = 64;
constexpr std::size_t kMappedHeaderSize = 2 * sizeof(std::uint64_t);

}  // namespace

MappedChunkSearch::MappedChunkSearch(const Memory& memory, ResidentPages& pages, AddressSpace& space,
                                     std::vector<AddressRange> areas, double mapped_bytes)
    : memory_(memory), pages_(pages), space_(space), areas_(std::move(areas)), missing_(mapped_bytes) {}

bool MappedChunkSearch::advance() {
  // Chunks come and go meanwhile, so the total is not always met.
  constexpr double kTolerated = 256 << 10;
  if (next_ == areas_.size() && !std::exchange(is_page_by_page_, true)) next_ = 0;
  if (next_ == areas_.size() || reads_ >= kMostReads || (is_page_by_page_ && missing_ <= kTolerated))
    return true;
  AddressRange& area = areas_[next_];
  const bool is_found = find_chunk(area, is_page_by_page_ ? kChunkSearchPages : 1);
  if (area.begin >= area.end || (!is_found && !is_page_by_page_)) ++next_;
  return false;
}

bool MappedChunkSearch::find_chunk(AddressRange& area, std::size_t most_pages) {
  const std::uint64_t page = pages_.page_size();
  const Address end = std::min(area.end, area.begin + most_pages * page);
  std::vector<Extent> starts;
  if (pages_.bytes_in({area.begin, end}, ResidentPages::Kind::kAnonymous) > 0) {
    for (Address start = area.begin; start < end; start += page) {
      if (pages_.is(start, ResidentPages::Kind::kAnonymous)) starts.push_back({start, kMappedHeaderSize});
    }
  }
  reads_ += std::max<std::size_t>(1, starts.size());
  std::array<char, kChunkSearchPages * kMappedHeaderSize> buffer;
  const std::string_view headers(buffer.data(), starts.size() * kMappedHeaderSize);
  const std::size_t whole = memory_.read(starts, std::span(buffer).first(headers.size()));
  area.begin = whole < starts.size() ? starts[whole].address + page : end;
  for (std::size_t index = 0; index < whole; ++index) {
    const Address start = starts[index].address;
    std::uint64_t size = value_at<std::uint64_t>(headers, index * kMappedHeaderSize + sizeof(std::uint64_t)) ^
                         ChunkHeader::kMapped;
    // The newest glibc leaves the header out of the size.
    if (size % page != 0) size += kMappedHeaderSize;
    if (value_at<std::uint64_t>(headers, index * kMappedHeaderSize) != 0 || size == 0 || size % page != 0 ||
        size > area.end - start) {
      continue;
    }
    space_.claim({start, start + size}, AreaUse::kMalloc);
    missing_ -= static_cast<double>(size);
    area.begin = start + size;
    return true;
  }
  return false;
}

}  // namespace jvmpulse::hotspot
