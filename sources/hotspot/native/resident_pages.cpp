#include "sources/hotspot/native/resident_pages.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot {
namespace {

// 32 GiB of pages, in under 4 MiB.
constexpr std::size_t kMostPageWindows = 16'384;
// No CPU gives a process more.
constexpr Address kEndOfUserSpace = Address{1} << 56;

}  // namespace

ResidentPages::ResidentPages() : page_size_(static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))) {}

void ResidentPages::close() {
  pagemap_.reset();
  forget();
}

void ResidentPages::open(File pagemap, Address written) {
  pagemap_ = std::move(pagemap);
  forget();
  marks_exclusive_pages_ = true;
  if (is(written, Kind::kAnonymous) || !is(written, Kind::kPresent)) return;
  forget();
  marks_exclusive_pages_ = false;
}

const ResidentPages::Window& ResidentPages::window(std::uint64_t index) {
  constexpr std::uint64_t kPresentBit = std::uint64_t{1} << 63;
  constexpr std::uint64_t kSwappedBit = std::uint64_t{1} << 62;
  constexpr std::uint64_t kFileBit = std::uint64_t{1} << 61;
  constexpr std::uint64_t kExclusiveBit = std::uint64_t{1} << 56;
  if (const auto known = windows_.find(index); known != windows_.end()) return known->second;
  if (windows_.size() >= kMostPageWindows) forget();

  // Past the end of the address space, the read is short.
  std::array<std::uint64_t, kWindowPages> entries{};
  const auto filled = pagemap_.value().read_at(index * sizeof(entries),
                                               {reinterpret_cast<char*>(entries.data()), sizeof(entries)});
  if (!filled) throw Misread(filled.problem().detail, filled.problem().reason);
  auto& [present, anonymous, swapped] = windows_[index];
  for (std::size_t page = 0; page < entries.size(); ++page) {
    const std::uint64_t entry = entries[page];
    if ((entry & kSwappedBit) != 0) swapped.set(page);
    if ((entry & kPresentBit) == 0) continue;
    present.set(page);
    if ((entry & kFileBit) == 0 && (!marks_exclusive_pages_ || (entry & kExclusiveBit) != 0))
      anonymous.set(page);
  }
  return windows_[index];
}

std::uint64_t ResidentPages::bytes_in(AddressRange range, Kind kind) {
  range.end = std::min(range.end, kEndOfUserSpace);
  std::uint64_t bytes = 0;
  for (Address from = range.begin; from < range.end;) {
    const Address start = from - from % window_size();
    const Address to = std::min(range.end, start + window_size());
    const auto& pages = window(start / window_size()).at(static_cast<std::size_t>(kind));
    const std::uint64_t first = (from - start) / page_size_;
    const std::uint64_t last = (to - 1 - start) / page_size_;
    if (first == last) {
      bytes += pages[first] ? to - from : 0;
    } else {
      bytes += ((pages >> first) << (kWindowPages - 1 - last + first)).count() * page_size_;
      if (pages[first]) bytes -= from % page_size_;
      if (pages[last]) bytes -= (page_size_ - to % page_size_) % page_size_;
    }
    from = to;
  }
  return bytes;
}

bool ResidentPages::may_read(Extent extent) {
  if (extent.address >= kEndOfUserSpace || extent.size > MemoryReader::kLargestRead) return false;
  const AddressRange range{extent.address, extent.address + extent.size};
  if (bytes_in(range, Kind::kPresent) == extent.size) return true;
  windows_.erase(range.begin / window_size());
  windows_.erase((range.end - 1) / window_size());
  return bytes_in(range, Kind::kPresent) == extent.size;
}

bool ResidentOnlyMemory::may_read(Extent extent) const {
  if (pages_.may_read(extent)) return true;
  const AddressRange range{extent.address, extent.address + extent.size};
  return is_exempt_ && is_exempt_(range.begin) && is_exempt_(range.end - 1) &&
         pages_.bytes_in(range, ResidentPages::Kind::kSwapped) == 0;
}

std::size_t ResidentOnlyMemory::read(std::span<const Extent> extents, std::span<char> into) const {
  std::size_t count = 0;
  while (count < extents.size() && may_read(extents[count])) ++count;
  return count == 0 ? 0 : memory_.read(extents.first(count), into);
}

bool ResidentOnlyMemory::read_own(Address address, std::span<char> into) const {
  return may_read({address, into.size()}) && memory_.read_own(address, into);
}

}  // namespace jvmpulse::hotspot
