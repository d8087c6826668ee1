#include "sources/hotspot/trace/heap_reader.h"

#include <algorithm>
#include <span>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::size_t kHeapPage = MemoryReader::kPageSize;
// Each call holds the JVM's mmap lock, for one extent at a time.
constexpr std::size_t kMostBytesInACall = 128 << 10;
// A call costs more than a page, so few lines are read with the rest of their pages.
constexpr std::size_t kFewLines = 4;
// An object's start, and most often its whole.
constexpr std::size_t kObjectHead = 64;

}  // namespace

HeapReader::HeapReader(const Memory& memory, MemoryReader& structures, const VmTables& tables,
                       HeapSpaces& spaces)
    : memory_(memory),
      structures_(structures),
      spaces_(spaces),
      arriving_(kMostBytesInACall + 2 * kHeapPage) {
  const auto count = tables.field({"CollectedHeap::_total_collections"});
  const auto in_pause = tables.field({"CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active"});
  expect(std::max(count, in_pause) < kHeapPage / 2, "the collector's structure is too large",
         Reason::kUnknownVmLayout);
  const auto first = std::min(count, in_pause);
  // The count of full collections follows that of all, though no table says so.
  counters_ = {structures.pointer(tables.field({"Universe::_collectedHeap"})) + first,
               std::max(count + 2 * sizeof(std::uint32_t), in_pause + 1) - first};
  count_at_ = count - first;
  in_pause_at_ = in_pause - first;
}

HeapReader::Collections HeapReader::parse_collections(const char* bytes) const {
  return {load<std::uint32_t>(bytes + count_at_),
          load<std::uint32_t>(bytes + count_at_ + sizeof(std::uint32_t)), bytes[in_pause_at_] != 0};
}

HeapReader::Collections HeapReader::read_collections() {
  return parse_collections(structures_.bytes(counters_.address, counters_.size).data());
}

void HeapReader::expect_undisturbed() {
  if (read_collections() != collections_) throw Disturbed();
}

void HeapReader::survey() {
  const Collections before = read_collections();
  // One read has no order within it, and may pair a new pause's count with the flag from before that pause.
  if (before.in_pause || read_collections() != before) throw Disturbed();
  lines_.zero();
  wanted_.clear();
  collections_ = before;
  try {
    spaces_.survey();
  } catch (const Misread&) {
    expect_undisturbed();
    throw;
  }
  expect_undisturbed();
  if (std::ranges::count(spaces_.all(), Space::Kind::kLeaving, &Space::kind) > 0) throw Disturbed();
}

std::size_t HeapReader::readable(Address start, std::size_t most, std::size_t needed) {
  if (!spaces_.covers(start)) return start >= kHeapPage ? most : 0;
  const Space* space = spaces_.find(start);
  if (space == nullptr) return 0;
  if (needed > 0 && start + needed > space->top) {
    bool holds = false;
    try {
      holds = spaces_.update(spaces_.index_of(*space));
    } catch (const Misread&) {
      expect_undisturbed();
      throw;
    }
    if (!holds) throw Disturbed();
  }
  return start < space->top ? std::min<std::size_t>(most, space->top - start) : 0;
}

void HeapReader::want(Address address, Serial since) {
  if (!serves(lines_[place_of(address)], address, since)) wanted_.push_back(address - address % kLineSize);
  const Address last = address + kObjectHead - 1;
  if (last / kLineSize == address / kLineSize || last % kHeapPage < kObjectHead) return;
  if (!serves(lines_[place_of(last)], last, since)) wanted_.push_back(last - last % kLineSize);
}

void HeapReader::fetch() {
  if (wanted_.empty()) return;
  std::ranges::sort(wanted_);
  const bool are_few = wanted_.size() <= kFewLines;
  extents_.clear();
  for (const Address line : wanted_) {
    const Address page = line - line % kHeapPage;
    const Address start = are_few ? page : line;
    const Address end = start + readable(start, are_few ? kHeapPage : kLineSize, 0);
    if (end == start) continue;
    // An extent costs as much as a page, however short it is.
    if (!extents_.empty() && extents_.back().address >= page) {
      extents_.back().size = std::max(extents_.back().size, end - extents_.back().address);
    } else {
      extents_.push_back({start, end - start});
    }
  }
  wanted_.clear();
  read_wanted();
}

void HeapReader::read_wanted() {
  std::vector<Extent> call;
  for (std::size_t first = 0; first < extents_.size();) {
    call.clear();
    std::size_t size = 0;
    for (std::size_t next = first; next < extents_.size() && size < kMostBytesInACall; ++next) {
      call.push_back(extents_[next]);
      size += extents_[next].size;
    }
    call.push_back(counters_);
    const std::size_t whole = memory_.read(call, {&arriving_[0], size + counters_.size});
    if ((whole == call.size() ? parse_collections(&arriving_[size]) : read_collections()) != collections_)
      throw Disturbed();
    call.pop_back();
    ++serial_;
    const char* bytes = &arriving_[0];
    for (const Extent& extent : std::span(call).first(std::min(whole, call.size()))) {
      keep(extent, bytes);
      bytes += extent.size;
    }
    first += std::min(whole + 1, call.size());
  }
}

void HeapReader::keep(const Extent& extent, const char* bytes) {
  const Space* space = spaces_.find(extent.address);
  const bool is_filling = space != nullptr && (space->kind == Space::Kind::kEden || spaces_.is_concurrent());
  for (std::size_t done = 0; done < extent.size; done += kLineSize) {
    const std::size_t size = std::min(kLineSize, extent.size - done);
    const std::size_t place = place_of(extent.address + done);
    lines_[place] = {extent.address + done, serial_, static_cast<std::uint16_t>(size), is_filling};
    std::memcpy(&bytes_[place * kLineSize], bytes + done, size);
  }
}

const char* HeapReader::assemble(Address address, std::size_t size, Serial since) {
  if (size > kLargestView || address + size < address) return nullptr;
  for (std::size_t done = 0; done < size;) {
    const Address at = address + done;
    const std::size_t offset = at % kLineSize;
    const std::size_t part = std::min(size - done, kLineSize - offset);
    const Line& line = lines_[place_of(at)];
    const auto is_there = [&] { return serves(line, at, since) && offset + part <= line.size; };
    if (!is_there()) {
      const Address start = at - offset;
      const std::size_t allowed = readable(start, kHeapPage - start % kHeapPage, offset + part);
      if (allowed < offset + part) return nullptr;
      extents_ = {{start, allowed}};
      read_wanted();
      if (!is_there()) return nullptr;
    }
    std::memcpy(&assembled_[done], &bytes_[place_of(at) * kLineSize + offset], part);
    done += part;
  }
  return &assembled_[0];
}

}  // namespace jvmpulse::hotspot::trace
