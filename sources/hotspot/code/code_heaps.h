#pragma once

#include "sources/hotspot/code/compiler_switch.h"

namespace jvmpulse::hotspot {

// In a heap's map of its segments.
inline constexpr std::uint8_t kUnusedCodeSegment = 0xff;

// The addresses of HotSpot's CodeHeaps.
std::vector<Address> list_code_heaps(MemoryReader& memory, const VmTables& tables);

// How full the code cache is. The tables give no total, so each heap's blocks are added up. That is done only
// after the heap has changed, and the less often the more blocks there are.
class CodeHeaps {
 public:
  using Time = std::chrono::nanoseconds;

  CodeHeaps(MemoryReader& memory, const HotSpotJvm& jvm);

  Result<CodeCache> read(Time now);
  // Call after read().
  CompilerState read_compiler();

 private:
  struct Heap {
    Address address = 0;
    std::string seen;  // its own structure, when its blocks were last added up
    CodeCache::Segment segment;
  };

  std::string_view name_of_heap(Address heap) const;
  // These two return the number of blocks, used or not.
  std::size_t for_each_used_block(std::string_view structure,
                                  const std::function<void(Address block, std::uint64_t size)>& visit) const;
  std::size_t measure(Heap& heap) const;
  bool has_compiled_method() const;

  MemoryReader& memory_;
  std::uint64_t heap_size_, space_, segment_map_, segment_shift_;
  std::uint64_t low_, high_, high_boundary_;
  std::uint64_t block_size_, block_length_, block_used_;
  bool has_wide_length_;
  std::optional<std::uint64_t> blob_name_;
  CompilerSwitch compiler_;
  std::vector<Heap> heaps_;
  Result<CodeCache> last_;
  Time measured_at_{};
  Time due_{};
};

}  // namespace jvmpulse::hotspot
