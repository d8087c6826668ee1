#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot/native/resident_pages.h"

namespace jvmpulse::hotspot {

// What a stretch of addresses is used for.
enum class AreaUse : std::uint8_t {
  kUnclaimed,
  kHeap,
  kCode,
  kMetaspace,
  kStack,
  kMalloc,
  kFileCopy,    // a private mapping of a file, whose pages become anonymous when they are written
  kSharedHeap,  // ZGC's, or one in a file
};
inline constexpr std::size_t kAreaUseCount = static_cast<std::size_t>(AreaUse::kSharedHeap) + 1;

// The mappings of a process that may hold its anonymous pages or its heap. The kernel merges neighbours, so
// anonymous ones begin unclaimed, and are split as their owners are found.
class AddressSpace {
 public:
  static constexpr std::size_t kMostAreas = 200'000;

  struct Area {
    Address end = 0;
    AreaUse use = AreaUse::kUnclaimed;
  };
  using Areas = std::map<Address, Area>;  // by their starts

  // `heap` is what the JVM has reserved for it; ZGC does not say.
  explicit AddressSpace(AddressRange heap) : heap_(heap) {}

  // A line of /proc/PID/maps. Throws Misread past kMostAreas.
  void add_mapping(std::string_view line);
  // Takes what is still unclaimed of `range`.
  void claim(AddressRange range, AreaUse use);

  const Areas& areas() const { return areas_; }
  // The area that holds `address`, if that has this use.
  std::optional<AddressRange> find(Address address, AreaUse use) const;
  std::vector<AddressRange> all_of(AreaUse use) const;
  double size_of(AreaUse use) const;

  // glibc's variables; empty under another libc.
  AddressRange libc_data() const { return libc_data_; }
  // What brk() has given, which the kernel calls [heap].
  AddressRange program_break() const { return program_break_; }
  // The name of another allocator whose library is loaded, if any.
  std::string_view other_allocator() const { return other_allocator_; }
  // How often the shared heap's first mapped page is mapped.
  int views_of_shared_heap() const { return views_of_shared_heap_; }

 private:
  void add(AddressRange range, AreaUse use);
  void add_file(AddressRange range, std::string_view rights, std::uint64_t offset, std::string_view path);

  AddressRange heap_;
  Areas areas_;
  AddressRange libc_data_;
  AddressRange program_break_;
  std::string_view other_allocator_;
  std::optional<std::uint64_t> first_heap_offset_;
  int views_of_shared_heap_ = 0;
};

}  // namespace jvmpulse::hotspot
