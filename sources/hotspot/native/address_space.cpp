#include "sources/hotspot/native/address_space.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include "base/text.h"
#include "sources/hotspot/memory/memory_reader.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse::hotspot {
namespace {

std::uint64_t hexadecimal_in_maps(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return number;
}

}  // namespace

void AddressSpace::add_mapping(std::string_view line) {
  const Address begin = hexadecimal_in_maps(next_field(line, '-'));
  const AddressRange range{begin, hexadecimal_in_maps(next_word(line))};
  const std::string_view rights = next_word(line);
  const std::uint64_t offset = hexadecimal_in_maps(next_word(line));
  next_word(line);  // the device
  const bool has_file = next_word(line) != "0";
  const std::string_view name = without_deleted_mark(trim(line));
  if (range.end <= range.begin || !rights.starts_with('r')) return;

  if (has_file) {
    add_file(range, rights, offset, name);
  } else if (name == "[stack]") {
    add(range, AreaUse::kStack);
  } else if (!name.starts_with("[v")) {  // the kernel's [vdso] and [vvar]
    if (name == "[heap]")
      program_break_ = {program_break_.size() > 0 ? program_break_.begin : begin, range.end};
    add(range, AreaUse::kUnclaimed);
  }
}

void AddressSpace::add_file(AddressRange range, std::string_view rights, std::uint64_t offset,
                            std::string_view path) {
  static constexpr std::array<std::string_view, 4> kAllocators{"jemalloc", "tcmalloc", "mimalloc", "musl"};
  const std::string_view name = path.substr(path.rfind('/') + 1);
  // The resident size leaves these out.
  if (name == "anon_hugepage" || name.ends_with(".hugetlb")) return;
  if (rights.ends_with('s')) {
    if (!heap_.holds(range.begin) && !contains(name, "java_heap")) return;
    first_heap_offset_ = first_heap_offset_.value_or(offset);
    if (*first_heap_offset_ - offset < range.size()) ++views_of_shared_heap_;
    add(range, AreaUse::kSharedHeap);
    return;
  }
  const bool is_writable = contains(rights, "w");
  if (is_writable && libc_data_.size() == 0 && (name == "libc.so.6" || name.starts_with("libc-2.")))
    libc_data_ = range;
  if (contains(rights, "x") && !is_writable) {
    const auto* const known =
        std::ranges::find_if(kAllocators, [&](std::string_view other) { return contains(name, other); });
    if (known != kAllocators.end()) other_allocator_ = *known;
  } else {
    add(range, heap_.holds(range.begin) ? AreaUse::kHeap : AreaUse::kFileCopy);
  }
}

// The list is read in pieces while it changes, so a mapping may overlap the one before it.
void AddressSpace::add(AddressRange range, AreaUse use) {
  if (!areas_.empty()) range.begin = std::max(range.begin, areas_.rbegin()->second.end);
  if (range.begin >= range.end) return;
  expect(areas_.size() < kMostAreas, "it has over 200,000 private mappings", Reason::kTooLarge);
  areas_.emplace_hint(areas_.end(), range.begin, Area{range.end, use});
}

void AddressSpace::claim(AddressRange range, AreaUse use) {
  if (range.begin >= range.end) return;
  auto area = areas_.upper_bound(range.begin);
  if (area != areas_.begin() && std::prev(area)->second.end > range.begin) --area;
  for (; area != areas_.end() && area->first < range.end; ++area) {
    if (area->second.use != AreaUse::kUnclaimed) continue;
    const Address end = area->second.end;
    if (area->first < range.begin) {
      area->second.end = range.begin;
      area = areas_.emplace(range.begin, Area{}).first;
    }
    area->second = {std::min(end, range.end), use};
    if (range.end < end) areas_.emplace(range.end, Area{.end = end});
  }
}

std::optional<AddressRange> AddressSpace::find(Address address, AreaUse use) const {
  auto area = areas_.upper_bound(address);
  if (area == areas_.begin()) return std::nullopt;
  --area;
  if (area->second.use != use || address >= area->second.end) return std::nullopt;
  return AddressRange{area->first, area->second.end};
}

std::vector<AddressRange> AddressSpace::all_of(AreaUse use) const {
  std::vector<AddressRange> ranges;
  for (const auto& [begin, area] : areas_) {
    if (area.use == use) ranges.push_back({begin, area.end});
  }
  return ranges;
}

double AddressSpace::size_of(AreaUse use) const {
  double size = 0;
  for (const auto& [begin, area] : areas_)
    size += area.use == use ? static_cast<double>(area.end - begin) : 0;
  return size;
}

}  // namespace jvmpulse::hotspot
