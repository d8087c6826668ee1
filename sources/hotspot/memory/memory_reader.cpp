#include "sources/hotspot/memory/memory_reader.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kLongestVmText = 128;
constexpr std::size_t kLongestTrail = 64;
constexpr std::size_t kExtentsPerBatch = 64;

std::size_t total_size_of(std::span<const Extent> extents) {
  std::size_t total = 0;
  for (const Extent& extent : extents) total += extent.size;
  return total;
}

}  // namespace

void MemoryReader::spend(std::size_t size) {
  expect(size <= kLargestRead, "a structure is larger than 2 MiB", Reason::kTooLarge);
  charge(1 + size / kPageSize);
}

void MemoryReader::charge(std::size_t reads) {
  expect(reads <= left_, "one sample would take over a million reads", Reason::kTooLarge);
  left_ -= reads;
}

std::string MemoryReader::bytes(Address address, std::size_t size) {
  spend(size);
  expect(address >= kPageSize, "a pointer is null");
  const Extent extent{address, size};
  std::string bytes;
  if (next_extent_ < ahead_.size() && ahead_[next_extent_] == extent) {
    bytes = ahead_bytes_.substr(next_byte_, size);
    ++next_extent_;
    next_byte_ += size;
  } else {
    ahead_.clear();
    bytes.resize(size);
    expect(size == 0 || memory_.read({&extent, 1}, bytes) == 1, "a pointer leads to no memory");
  }
  if (is_retracing_ && walked_.size() < kLongestTrail && size <= kPageSize) walked_.push_back(extent);
  return bytes;
}

std::string MemoryReader::text(Address address) {
  // The next page may not exist.
  std::string text = bytes(address, std::min(kLongestVmText, kPageSize - address % kPageSize));
  if (text.find('\0') == std::string::npos)
    text += bytes(address + text.size(), kLongestVmText - text.size());
  text.resize(std::min(text.size(), text.find('\0')));
  return text;
}

void MemoryReader::gather(std::span<const Extent> extents,
                          const std::function<void(std::size_t, std::string_view)>& found) {
  std::string buffer;
  for (std::size_t first = 0; first < extents.size();) {
    const auto batch = extents.subspan(first, std::min(kExtentsPerBatch, extents.size() - first));
    for (const Extent& extent : batch) spend(extent.size);
    buffer.resize(total_size_of(batch));
    const std::size_t whole = memory_.read(batch, buffer);
    std::string_view rest = buffer;
    for (const Extent& extent : batch.first(whole)) {
      found(first++, rest.substr(0, extent.size));
      rest.remove_prefix(extent.size);
    }
    if (whole < batch.size()) ++first;
  }
}

void MemoryReader::fetch_ahead(Trail& trail) {
  ahead_.swap(trail);
  walked_.clear();
  ahead_bytes_.resize(total_size_of(ahead_));
  if (!ahead_.empty()) ahead_.resize(memory_.read(ahead_, ahead_bytes_));
  next_extent_ = 0;
  next_byte_ = 0;
  is_retracing_ = true;
}

}  // namespace jvmpulse::hotspot
