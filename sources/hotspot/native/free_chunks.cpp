#include "sources/hotspot/native/free_chunks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint64_t kSmallestChunk = sizeof(ChunkHeader);
constexpr std::uint64_t kLargestFastChunk = 176;
constexpr std::uint64_t kChunkLinksOffset = 2 * sizeof(Address);
constexpr std::uint64_t kChunkWindow = MemoryReader::kPageSize;

FreeBytes free_bytes_in(AddressRange range, ResidentPages& pages) {
  return {.chunks = 1,
          .all = static_cast<double>(range.size()),
          .resident = static_cast<double>(pages.bytes_in(range, ResidentPages::Kind::kAnonymous))};
}

void add_free_chunk(FreeBySize& sums, Address chunk, std::uint64_t size, ResidentPages& pages) {
  sums[std::numeric_limits<std::uint64_t>::digits - std::countl_zero(size)] +=
      free_bytes_in({chunk, chunk + size}, pages);
}

bool may_be_free_chunk(Address chunk, const ChunkHeader& header, const MallocArenas& arenas) {
  const std::uint64_t size = header.size();
  return size >= kSmallestChunk && size % ChunkHeader::kAlignment == 0 &&
         static_cast<double>(size) <= arenas.arena_bytes() &&
         (header.size_and_flags & ChunkHeader::kMapped) == 0 && arenas.holds(chunk + size);
}

}  // namespace

FreeChunkSample::FreeChunkSample(const Memory& memory, ResidentPages& pages, const MallocArenas& arenas,
                                 bool has_fast_chunks)
    : memory_(memory),
      pages_(pages),
      arenas_(arenas),
      has_fast_chunks_(has_fast_chunks),
      buffer_(UndumpedMemory::allocate(kChunkWindow + sizeof(ChunkHeader))) {
  for (const AddressRange& heap : arenas.heaps())
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + heap.size() / kChunkWindow * kChunkWindow);
}

// Multiples of the golden ratio are evenly spread wherever they stop, and fall in step with no pattern.
bool FreeChunkSample::advance() {
  if (ends_.empty() || ends_.back() == 0) return true;
  const double share = std::fmod(static_cast<double>(++windows_) * std::numbers::phi, 1.0);
  const auto place =
      static_cast<std::uint64_t>(share * static_cast<double>(ends_.back())) / kChunkWindow * kChunkWindow;
  const auto heap = static_cast<std::size_t>(std::ranges::upper_bound(ends_, place) - ends_.begin());
  const Address window = arenas_.heaps().at(heap).begin + place - (heap == 0 ? 0 : ends_[heap - 1]);
  // The last header may reach into the next page.
  for (const std::size_t size : {kChunkWindow + kChunkLinksOffset, kChunkWindow}) {
    const Extent extent{window, size};
    if (memory_.read({&extent, 1}, buffer_.bytes().first(size)) == 0) continue;
    search(window, {buffer_.bytes().data(), size});
    break;
  }
  return windows_ >= kWindows || checks_ >= kMostChecks;
}

void FreeChunkSample::search(Address window, std::string_view bytes) {
  const auto word_at = [&](Address address) -> std::optional<std::uint64_t> {
    if (address >= window && address - window <= bytes.size() - sizeof(Address))
      return value_at<std::uint64_t>(bytes, address - window);
    ++checks_;
    std::array<char, sizeof(Address)> word{};
    const Extent extent{address, word.size()};
    if (memory_.read({&extent, 1}, word) == 0) return std::nullopt;
    return std::bit_cast<std::uint64_t>(word);
  };
  // A chunk in a bin has its size again at its end, and the next one knows that it is free. The header of one
  // that has merged with a neighbour, or been taken, has lost one of those.
  const auto is_in_bin = [&](Address chunk, const ChunkHeader& header) {
    if ((header.size_and_flags & ChunkHeader::kPreviousInUse) == 0 || header.forward == 0 ||
        header.back == 0 || (header.forward | header.back) % sizeof(Address) != 0 ||
        word_at(chunk + header.size()) != header.size()) {
      return false;
    }
    const auto next_size = word_at(chunk + header.size() + sizeof(Address));
    return next_size && (*next_size & ChunkHeader::kPreviousInUse) == 0;
  };
  // One in a fast bin only has a link to another of its size.
  const auto is_in_fast_bin = [&](Address chunk, const ChunkHeader& header) {
    if (!has_fast_chunks_ || header.size() > kLargestFastChunk) return false;
    const Address next = arenas_.fast_link(chunk + kChunkLinksOffset, header.forward).value_or(0);
    return next != 0 &&
           ChunkHeader{.size_and_flags = word_at(next + sizeof(Address)).value_or(0)}.size() == header.size();
  };
  for (std::size_t offset = 0; offset < kChunkWindow && offset + sizeof(ChunkHeader) <= bytes.size();) {
    const Address chunk = window + offset;
    const auto header = value_at<ChunkHeader>(bytes, offset);
    const bool is_free = may_be_free_chunk(chunk, header, arenas_) &&
                         (is_in_bin(chunk, header) || is_in_fast_bin(chunk, header));
    if (is_free) add_free_chunk(found_, chunk, header.size(), pages_);
    offset += is_free ? header.size() : ChunkHeader::kAlignment;
  }
}

FreeBySize FreeChunkSample::estimate() const {
  FreeBySize all = found_;
  for (auto& [size_class, bytes] : all) {
    const double weight = static_cast<double>(ends_.back()) / static_cast<double>(windows_ * kChunkWindow);
    bytes = {bytes.chunks * weight, bytes.all * weight, bytes.resident * weight};
  }
  return all;
}

FreeChunkCount::FreeChunkCount(const Memory& memory, ResidentPages& pages, const MallocArenas& arenas)
    : memory_(memory), pages_(pages), arenas_(arenas) {
  for (const FreeList& list : arenas.lists()) walks_.push_back({.list = list});
}

bool FreeChunkCount::advance() {
  if (sample_) return sample_->advance();
  if (const auto counted = static_cast<std::size_t>(tops_.chunks); counted < arenas_.tops().size()) {
    tops_ += free_bytes_in(arenas_.tops()[counted], pages_);
    return false;
  }
  if (!walks_.empty() && reads_ < kMostReads) {
    follow_lists();
    return false;
  }
  for (; !walks_.empty(); walks_.pop_front()) settle(walks_.front(), false);
  if (std::ranges::none_of(seen_, [&](const auto& sums) { return is_to_be_sampled(sums.first); }))
    return true;
  sample_.emplace(memory_, pages_, arenas_, has_unfinished_fast_list_);
  return false;
}

void FreeChunkCount::follow_lists() {
  constexpr std::size_t kBatch = 64;
  constexpr int kMostRestarts = 3;
  std::vector<Extent> extents;
  for (std::size_t index = 0; index < std::min(kBatch, walks_.size()); ++index) {
    const Walk& walk = walks_[index];
    const Address head = walk.list.head - (walk.list.is_fast ? kChunkLinksOffset : 0);
    extents.push_back({walk.chunk != 0 ? walk.chunk : head, sizeof(ChunkHeader)});
  }
  std::array<char, kBatch * sizeof(ChunkHeader)> buffer;
  const std::string_view headers(buffer.data(), extents.size() * sizeof(ChunkHeader));
  const std::size_t whole = memory_.read(extents, std::span(buffer).first(headers.size()));
  for (std::size_t index = 0; index < std::min(whole + 1, extents.size()); ++index, ++reads_) {
    Walk walk = std::move(walks_.front());
    walks_.pop_front();
    const Step step =
        index < whole ? take(walk, value_at<ChunkHeader>(headers, index * sizeof(ChunkHeader))) : Step::kTorn;
    if (step == Step::kGoesOn) {
      walks_.push_back(std::move(walk));
    } else if (step == Step::kTorn && walk.restarts < kMostRestarts && reads_ < kMostReads / 2) {
      walks_.push_back({.list = walk.list, .restarts = walk.restarts + 1});
    } else {
      settle(walk, step == Step::kEnded);
    }
  }
}

// A list is torn when malloc has taken the chunk that was to be read next.
FreeChunkCount::Step FreeChunkCount::take(Walk& walk, const ChunkHeader& header) {
  const bool is_head = walk.chunk == 0;
  std::optional<Address> next = header.forward;
  if (!is_head) {
    if (walk.list.is_fast) next = arenas_.fast_link(walk.chunk + kChunkLinksOffset, header.forward);
    const bool is_linked =
        walk.list.is_fast ? next && header.size() <= kLargestFastChunk : header.back == walk.previous;
    if (!is_linked || !may_be_free_chunk(walk.chunk, header, arenas_)) return Step::kTorn;
    add_free_chunk(walk.seen, walk.chunk, header.size(), pages_);
  }
  if (next == (walk.list.is_fast ? 0 : walk.list.head)) return Step::kEnded;
  walk.previous = is_head ? walk.list.head : walk.chunk;
  walk.chunk = next.value_or(0);
  return walk.chunk != 0 ? Step::kGoesOn : Step::kTorn;
}

void FreeChunkCount::settle(const Walk& walk, bool is_whole) {
  has_unfinished_fast_list_ = has_unfinished_fast_list_ || (!is_whole && walk.list.is_fast);
  for (const auto& [size_class, bytes] : walk.seen) {
    seen_[size_class] += bytes;
    if (!is_whole) seen_in_unfinished_[size_class] += bytes.chunks;
  }
}

// A sample says little of what is rare.
bool FreeChunkCount::is_to_be_sampled(int size_class) const {
  constexpr double kManyChunks = 256;
  const auto seen = seen_in_unfinished_.find(size_class);
  return seen != seen_in_unfinished_.end() && seen->second >= kManyChunks;
}

FreeBytes FreeChunkCount::total() const {
  FreeBySize sampled = sample_ ? sample_->estimate() : FreeBySize();
  FreeBytes sum = tops_;
  for (const auto& [size_class, bytes] : seen_)
    sum += is_to_be_sampled(size_class) && sampled[size_class].all > bytes.all ? sampled[size_class] : bytes;
  return sum;
}

}  // namespace jvmpulse::hotspot
