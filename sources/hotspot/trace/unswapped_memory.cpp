#include "sources/hotspot/trace/unswapped_memory.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "sources/hotspot/trace/scratch.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::uint64_t kPagePresent = std::uint64_t{1} << 63;
constexpr std::uint64_t kPageSwapped = std::uint64_t{1} << 62;

}  // namespace

UnswappedMemory::UnswappedMemory(const Memory& memory, std::optional<File> pagemap)
    : memory_(memory),
      pagemap_(std::move(pagemap)),
      page_size_(static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))) {}

void UnswappedMemory::begin_step(bool has_swap) {
  has_swap_ = has_swap;
  first_page_.reset();
}

std::uint64_t UnswappedMemory::entry_of(std::uint64_t page) const {
  if (!pagemap_) return kPagePresent;
  const std::uint64_t first = page - page % (entries_.size() / sizeof(std::uint64_t));
  if (first_page_ != first) {
    const auto read = pagemap_->read_at(first * sizeof(std::uint64_t), entries_);
    if (!read || read->size() != entries_.size()) entries_.fill(0);
    first_page_ = first;
  }
  return load<std::uint64_t>(&entries_[(page - first) * sizeof(std::uint64_t)]);
}

bool UnswappedMemory::is_present(Address address) const {
  return (entry_of(address / page_size_) & kPagePresent) != 0;
}

bool UnswappedMemory::refuses(const Extent& extent) const {
  if (!has_swap_ || extent.size == 0) return false;
  for (std::uint64_t page = extent.address / page_size_;
       page <= (extent.address + extent.size - 1) / page_size_; ++page) {
    if ((entry_of(page) & kPageSwapped) == 0) continue;
    has_refused_ = true;
    return true;
  }
  return false;
}

std::size_t UnswappedMemory::read(std::span<const Extent> extents, std::span<char> into) const {
  std::size_t allowed = has_swap_ ? 0 : extents.size();
  while (allowed < extents.size() && !refuses(extents[allowed])) ++allowed;
  return allowed == 0 ? 0 : memory_.read(extents.first(allowed), into);
}

bool UnswappedMemory::read_own(Address address, std::span<char> into) const {
  return !refuses({address, into.size()}) && memory_.read_own(address, into);
}

}  // namespace jvmpulse::hotspot::trace
