#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot/memory/memory_reader.h"
#include "sources/hotspot/native/address_space.h"

// glibc's malloc as it lies in memory. libc publishes none of this, so each structure is found by its shape,
// and checked against the others.
namespace jvmpulse::hotspot {

// The start of a chunk. Only a free one has the links; in one that is in use, those are the owner's bytes.
struct ChunkHeader {
  static constexpr std::uint64_t kAlignment = 16;
  static constexpr std::uint64_t kPreviousInUse = 1;
  static constexpr std::uint64_t kMapped = 2;

  std::uint64_t size() const { return size_and_flags & ~std::uint64_t{7}; }

  std::uint64_t previous_size = 0;  // if that chunk is free
  std::uint64_t size_and_flags = 0;
  Address forward = 0;
  Address back = 0;
};

// A list of free chunks. A bin is a ring whose head looks like a chunk; a fast bin is a stack.
struct FreeList {
  Address head = 0;
  bool is_fast = false;
};

class MallocArenas {
 public:
  static constexpr std::size_t kMostArenas = 4096;
  static constexpr std::size_t kMostLists = 50'000;

  // Finds the main arena. Throws Misread, with kUnknownAllocator unless this is a known glibc's malloc.
  MallocArenas(MemoryReader& memory, AddressSpace& space);

  // Reads the next arena, and claims its memory. True after the last.
  bool advance();
  // Throws unless they hold `allocation`, which the JVM has from whatever malloc it uses.
  void expect_to_hold(Address allocation) const;

  bool holds(Address address) const;
  // Where a fast bin's link leads, which `stored` at `place`: 0 at the list's end, and empty if it is no
  // link.
  std::optional<Address> fast_link(Address place, Address stored) const;

  const std::vector<AddressRange>& heaps() const { return heaps_; }  // in order, once all are read
  const std::vector<AddressRange>& tops() const { return tops_; }    // the free chunk at each arena's end
  const std::vector<FreeList>& lists() const { return lists_; }      // those that are not empty
  double arena_bytes() const { return arena_bytes_; }
  double mapped_bytes() const { return mapped_bytes_; }  // in chunks with mappings of their own

 private:
  [[noreturn]] void refuse(const char* why) const;
  void find_main_arena(std::string_view data);
  void find_mapped_bytes(std::string_view data);
  void add_heaps_of(Address arena, Address top);
  void add_lists(Address top_field, std::string_view arena);

  MemoryReader& memory_;
  AddressSpace& space_;
  Address main_arena_ = 0;
  std::uint64_t top_offset_ = 0;  // within an arena; all later fields lie at fixed distances from it
  Address next_arena_ = 0;
  std::size_t arenas_ = 0;
  std::vector<AddressRange> heaps_;
  std::vector<AddressRange> tops_;
  std::vector<FreeList> lists_;
  double arena_bytes_ = 0;
  double mapped_bytes_ = 0;
};

}  // namespace jvmpulse::hotspot
