#pragma once

#include <cstddef>
#include <vector>

#include "sources/hotspot/native/address_space.h"

namespace jvmpulse::hotspot {

// Finds and claims the large chunks to which malloc gave mappings of their own. No list has them, but each
// begins with a header at the start of a page. Most begin an unclaimed area or follow one that does. The
// others have merged with a neighbour, and are looked for page by page while malloc's own total says that
// some are missing.
class MappedChunkSearch {
 public:
  // What only more would find stays unclaimed.
  static constexpr std::size_t kMostReads = 150'000;

  // `areas` are the unclaimed ones, the likeliest first.
  MappedChunkSearch(const Memory& memory, ResidentPages& pages, AddressSpace& space,
                    std::vector<AddressRange> areas, double mapped_bytes);

  // Takes a small step. True after the last.
  bool advance();

 private:
  // Moves the area's start past its first chunk, or past that many pages which begin none.
  bool find_chunk(AddressRange& area, std::size_t most_pages);

  const Memory& memory_;
  ResidentPages& pages_;
  AddressSpace& space_;
  std::vector<AddressRange> areas_;  // what is left of each
  double missing_;
  std::size_t next_ = 0;
  bool is_page_by_page_ = false;
  std::size_t reads_ = 0;
};

}  // namespace jvmpulse::hotspot
